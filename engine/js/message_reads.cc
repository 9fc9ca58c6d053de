#include "engine/js/message_reads.h"

#include <algorithm>
#include <cstddef>

namespace tickwise {

void WatchMessageReads(const Tokens& tokens, std::vector<SourceEdit>& edits) {
  if (!tokens.balanced()) return;
  const std::vector<SourceEdit> others = edits;
  for (int last = 0; last < tokens.size(); ++last) {
    if (!tokens.Is(last + 2, "message") || !tokens.IsMember(last + 2)) continue;
    // NAME may be a path, as in `result.reason.message`.
    int first = last;
    while (tokens.Is(first - 1, ".") && tokens[first].kind == Token::Kind::kWord) first -= 2;
    if (tokens[first].kind != Token::Kind::kWord || tokens.IsMember(first) ||
        tokens.Is(first, "super") || tokens.Is(first - 1, "new")) {
      continue;
    }
    const size_t begin = tokens.OffsetOf(first);
    const size_t end = tokens.OffsetOf(last) + tokens[last].text.size();
    if (std::ranges::any_of(others, [&](const SourceEdit& edit) {
          return edit.offset <= end && begin < edit.offset + edit.size;
        })) {
      continue;
    }
    edits.push_back({begin, 0, " __tickwise.doubtMessage("});
    edits.push_back({end, 0, ")"});
  }
}

}  // namespace tickwise
