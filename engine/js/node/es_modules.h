// Connects QuickJS's loader of ES modules to our JavaScript library, which resolves and reads them.
// It is bound when a realm boots, and runs on the script's thread.
#pragma once

#include <quickjs/quickjs.h>

namespace tickwise::engine {

// Has QuickJS load ES modules through the boot module's hooks, and adds `evaluateModule`.
void BindEsModules(JSContext* context, JSValue binding);

}  // namespace tickwise::engine
