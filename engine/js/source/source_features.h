#ifndef TICKWISE_ENGINE_JS_SOURCE_SOURCE_FEATURES_H_
#define TICKWISE_ENGINE_JS_SOURCE_SOURCE_FEATURES_H_

#include <string_view>
#include <vector>

#include "base/syntax/tokens.h"

namespace tickwise {

// Names the things in a source that QuickJS and some real runtime treat differently, and that no
// native function gets to see. lib/source_features.js says what follows from each.
std::vector<std::string_view> FindSourceFeatures(const Tokens& tokens);

}  // namespace tickwise

#endif  // TICKWISE_ENGINE_JS_SOURCE_SOURCE_FEATURES_H_
