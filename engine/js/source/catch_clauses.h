#ifndef TICKWISE_ENGINE_JS_SOURCE_CATCH_CLAUSES_H_
#define TICKWISE_ENGINE_JS_SOURCE_CATCH_CLAUSES_H_

#include <vector>

#include "base/syntax/tokens.h"
#include "engine/js/source/source_edit.h"

namespace tickwise::engine {

// Passes whatever a `catch` binds through lib/engine_errors.js. Adds to `edits`.
void WatchCatchClauses(const base::Tokens& tokens, std::vector<SourceEdit>& edits);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_CATCH_CLAUSES_H_
