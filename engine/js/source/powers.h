#ifndef TICKWISE_ENGINE_JS_SOURCE_POWERS_H_
#define TICKWISE_ENGINE_JS_SOURCE_POWERS_H_

#include <vector>

#include "base/syntax/tokens.h"
#include "engine/js/source/source_edit.h"

namespace tickwise::engine {

// Turns each `A ** B` into a call of lib/engine_gaps.js, which notes a gap if the result may be
// rounded. Adds to `edits`.
void WatchPowers(const base::Tokens& tokens, std::vector<SourceEdit>& edits);

// Whether WatchPowers can tell where both operands of the `**` at `at` begin and end.
bool CanWatchPower(const base::Tokens& tokens, int at);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_POWERS_H_
