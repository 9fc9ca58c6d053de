// The rewrites that a source goes through before QuickJS compiles it. Each hands some construct to
// our library, through the global `__tickwise`, and keeps every line in place. SourceFile calls
// them on the thread that runs the script. Each Find... gives the offsets of the keywords to which
// its rewrite might apply. It looks at the text alone, so that most sources need no parsing.

#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/syntax/syntax_tree.h"
#include "engine/js/source/edits.h"

namespace tickwise::engine {

// A plain busy-wait: a variable holds one reading of a clock, and serves only to end loops that
// have empty bodies. The reading becomes a World::Mark and each loop a World::SpinUntil
// (lib/clocks.js). The original stays as the other arm of a test, for a script that has replaced
// the clock.
std::vector<size_t> FindBusyWaits(std::string_view text);
void RewriteBusyWaits(const base::SyntaxTree& tree, Edits& edits);

// What QuickJS times differently from V8: `import()`, which it loads at once, `for await`
// (lib/for_await.js) and async generators (lib/async_generators.js). `name` is the source's.
std::vector<size_t> FindAsyncSyntax(std::string_view text);
void RewriteAsyncSyntax(const base::SyntaxTree& tree, std::string_view name, Edits& edits);

// For a search only, what may give other values in V8: a power (lib/powers.js), the error that a
// `catch` binds (lib/engine_errors.js), and a stack trace that is only copied from one error to
// another (lib/watched_properties.js).
std::vector<size_t> FindWatchedValues(std::string_view text);
void WatchValues(const base::SyntaxTree& tree, Edits& edits);

}  // namespace tickwise::engine
