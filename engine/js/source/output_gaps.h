// Signs in a script's output that a real runtime would have printed something else. A search has
// every write to standard output checked, on the thread that runs the script.

#ifndef TICKWISE_ENGINE_JS_SOURCE_OUTPUT_GAPS_H_
#define TICKWISE_ENGINE_JS_SOURCE_OUTPUT_GAPS_H_

#include <string_view>

namespace tickwise::engine {

// The reason, as a clause; empty if there is no such sign.
std::string_view FindOutputGap(std::string_view text);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_OUTPUT_GAPS_H_
