#include "engine/js/source/catch_clauses.h"

#include "absl/strings/str_cat.h"

namespace tickwise::engine {

void WatchCatchClauses(const base::Tokens& tokens, std::vector<SourceEdit>& edits) {
  if (!tokens.balanced()) return;
  for (int at = 0; at < tokens.size(); ++at) {
    // A method may be named `catch` too.
    if (!tokens.Spell(at, "} catch (") || !tokens.Is(tokens[at].partner - 1, "try")) continue;
    const int binding = at + 3;
    const int close = tokens[at + 2].partner;
    if (!tokens.Is(close + 1, "{")) continue;
    if (close == binding + 1) {
      edits.push_back({tokens.OffsetOf(close + 1), 1,
                       absl::StrCat("{ __tickwise.watchError(", tokens[binding].text, ");")});
    } else {
      // A pattern reads the error before the block begins, so it moves into a new block around it.
      edits.push_back({tokens.OffsetOf(binding), 0, "__tickwiseError) { let "});
      edits.push_back({tokens.OffsetOf(close), 1, " = __tickwise.watchError(__tickwiseError);"});
      edits.push_back({tokens.OffsetOf(tokens[close + 1].partner), 0, "}"});
    }
  }
}

}  // namespace tickwise::engine
