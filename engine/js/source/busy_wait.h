#ifndef TICKWISE_ENGINE_JS_SOURCE_BUSY_WAIT_H_
#define TICKWISE_ENGINE_JS_SOURCE_BUSY_WAIT_H_

#include <vector>

#include "base/syntax/tokens.h"
#include "engine/js/source/source_edit.h"

namespace tickwise::engine {

// Finds plain busy-waits: a variable holds one reading of a clock, and serves only to end loops
// that have empty bodies. The edits, which keep every line in place, turn the reading into a
// World::Mark and each loop into a World::SpinUntil. They leave the original code as the other arm
// of a test (lib/clocks.js), for a script that has replaced the clock.
std::vector<SourceEdit> RewriteBusyWaits(const base::Tokens& tokens);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_BUSY_WAIT_H_
