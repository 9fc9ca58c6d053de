#ifndef TICKWISE_ENGINE_JS_NODE_ES_MODULES_H_
#define TICKWISE_ENGINE_JS_NODE_ES_MODULES_H_

#include <quickjs/quickjs.h>

namespace tickwise::engine {

// Has QuickJS load ES modules through the boot module's hooks, and adds `evaluateModule`.
void BindEsModules(JSContext* context, JSValue binding);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_NODE_ES_MODULES_H_
