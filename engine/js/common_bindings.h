// The native functions that both Node's and the page's JavaScript library need: output, clocks,
// files, compiling, and the ways to say what is not modelled. They are bound when a realm boots,
// and run on the script's thread. lib/binding.d.ts describes them.
#pragma once

#include <quickjs/quickjs.h>

namespace tickwise::engine {

void BindCommon(JSContext* context, JSValue binding);

}  // namespace tickwise::engine
