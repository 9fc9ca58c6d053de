#ifndef TICKWISE_ENGINE_JS_SOURCE_SOURCE_FEATURES_H_
#define TICKWISE_ENGINE_JS_SOURCE_SOURCE_FEATURES_H_

#include <string_view>
#include <vector>

#include "base/syntax/tokens.h"

namespace tickwise::engine {

// Names the things in a source that QuickJS and some real runtime treat differently, and that no
// native function gets to see. lib/source_features.js says what follows from each.
std::vector<std::string_view> FindSourceFeatures(const base::Tokens& tokens);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_SOURCE_FEATURES_H_
