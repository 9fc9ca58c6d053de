#ifndef TICKWISE_ENGINE_JS_MESSAGE_READS_H_
#define TICKWISE_ENGINE_JS_MESSAGE_READS_H_

#include <vector>

#include "engine/js/source_edit.h"
#include "engine/js/tokens.h"

namespace tickwise {

// Passes the NAME of each `NAME.message` through lib/stack_traces.js, which notes a gap if it is
// one of QuickJS's own errors. Adds to `edits`.
void WatchMessageReads(const Tokens& tokens, std::vector<SourceEdit>& edits);

}  // namespace tickwise

#endif  // TICKWISE_ENGINE_JS_MESSAGE_READS_H_
