// A plain enumeration of concrete times, against which tests hold the search. It shares nothing
// with the search but the loop and the definition of stall in docs/exploring.md. It works on the
// calling thread.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/loop/subject.h"

namespace tickwise::engine::build {

// The least stall for each list of lines and exit code.
using StallByOutput = std::map<std::pair<std::vector<std::string>, int>, int64_t>;

// Spends up to `budget` ms of stall in every way. If more than four pool jobs are ever in flight,
// none may have latency.
StallByOutput Enumerate(Subject& subject, int budget);

}  // namespace tickwise::engine::build
