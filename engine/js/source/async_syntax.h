#ifndef TICKWISE_ENGINE_JS_SOURCE_ASYNC_SYNTAX_H_
#define TICKWISE_ENGINE_JS_SOURCE_ASYNC_SYNTAX_H_

#include <string>
#include <vector>

#include "base/syntax/tokens.h"
#include "engine/js/source/source_edit.h"

namespace tickwise::engine {

// Hands to our library the two constructs that QuickJS times differently from V8: `import()`, which
// it loads at once, and leaving a `for await` early, where it does not await the iterator's
// `return`. Every line stays in place. `name` is the source's.
void RewriteAsyncSyntax(const base::Tokens& tokens, const std::string& name,
                        std::vector<SourceEdit>& edits);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_ASYNC_SYNTAX_H_
