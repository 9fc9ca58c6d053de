#ifndef TICKWISE_ENGINE_JS_SOURCE_OUTPUT_GAPS_H_
#define TICKWISE_ENGINE_JS_SOURCE_OUTPUT_GAPS_H_

#include <string_view>

#include "engine/js/source/script.h"

namespace tickwise::engine {

// Why a real runtime might print something else in the place of `text`, as a clause; empty if there
// is no sign of that.
std::string_view FindOutputGap(std::string_view text, const Script& script);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_OUTPUT_GAPS_H_
