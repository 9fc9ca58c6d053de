// Connects QuickJS's loader of ES modules to our JavaScript library, which resolves and reads them.
// It is bound when a realm boots, and runs on the script's thread.
#ifndef TICKWISE_ENGINE_JS_NODE_ES_MODULES_H_
#define TICKWISE_ENGINE_JS_NODE_ES_MODULES_H_

#include <quickjs/quickjs.h>

namespace tickwise::engine {

// Has QuickJS load ES modules through the boot module's hooks, and adds `evaluateModule`.
void BindEsModules(JSContext* context, JSValue binding);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_NODE_ES_MODULES_H_
