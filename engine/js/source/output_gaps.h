// Signs in a script's output that a real runtime would have printed something else. A search has
// every write to standard output checked, on the thread that runs the script.

#pragma once

#include <string_view>

namespace tickwise::engine {

// The reason, as a clause; empty if there is no such sign.
std::string_view FindOutputGap(std::string_view text);

}  // namespace tickwise::engine
