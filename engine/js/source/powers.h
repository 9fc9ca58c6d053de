#ifndef TICKWISE_ENGINE_JS_SOURCE_POWERS_H_
#define TICKWISE_ENGINE_JS_SOURCE_POWERS_H_

#include <vector>

#include "engine/js/source/source_edit.h"
#include "base/syntax/tokens.h"

namespace tickwise {

// Turns each `A ** B` into a call of lib/engine_gaps.js, which notes a gap if the result may be
// rounded. Adds to `edits`.
void WatchPowers(const Tokens& tokens, std::vector<SourceEdit>& edits);

// Whether WatchPowers can tell where both operands of the `**` at `at` begin and end.
bool CanWatchPower(const Tokens& tokens, int at);

}  // namespace tickwise

#endif  // TICKWISE_ENGINE_JS_SOURCE_POWERS_H_
