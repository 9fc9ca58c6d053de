#ifndef TICKWISE_ENGINE_JS_SOURCE_DESCRIPTOR_USES_H_
#define TICKWISE_ENGINE_JS_SOURCE_DESCRIPTOR_USES_H_

#include "base/syntax/tokens.h"

namespace tickwise::engine {

// Whether a source may do more with a file descriptor from `open` or `openSync` than to give it
// back to `fs`. Its number differs between runs of Node, and nothing sees a number being used.
bool MayUseDescriptorNumber(const base::Tokens& tokens);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_DESCRIPTOR_USES_H_
