#ifndef TICKWISE_ENGINE_JS_COMMON_BINDINGS_H_
#define TICKWISE_ENGINE_JS_COMMON_BINDINGS_H_

#include <quickjs/quickjs.h>

namespace tickwise::engine {

// The native functions that every platform has: output, clocks, files, compiling, and the ways to
// say what is not modelled. lib/binding.d.ts describes them.
void BindCommon(JSContext* context, JSValue binding);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_COMMON_BINDINGS_H_
