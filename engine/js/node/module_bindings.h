// The native functions with which lib/node/resolve.js finds a script's modules and learns their
// kinds. NodeGuest adds them to its realm, and they run on the script's thread.
#pragma once

#include <quickjs/quickjs.h>

namespace tickwise::engine {

void BindModuleLookup(JSContext* context, JSValue binding);

}  // namespace tickwise::engine
