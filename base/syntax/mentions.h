// A quick search of a source's text, which tells whether it is worth parsing. Parsing takes several
// times as long as compiling, and most sources hold nothing that their reader looks for. A mention
// may lie in a comment or a string, so only its absence proves anything. For any thread.

#pragma once

#include <cstring>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"

namespace tickwise::base {

struct Mention {
  // Whether `start` may come next: it does, or something does that may be a comment or a space.
  bool MayPrecede(std::string_view start) const {
    return after.starts_with(start) || after.starts_with("/*") || after.starts_with("//") ||
           (!after.empty() && !absl::ascii_isascii(after[0]));
  }

  std::string_view word;
  // All the text on either side. `after` begins past any spaces.
  std::string_view before;
  std::string_view after;
};

// The places where one of `words` stands, not within a longer word, and `matches`; word by word.
template <typename Predicate>
std::vector<size_t> FindMentions(std::string_view text,
                                 std::initializer_list<std::string_view> words, Predicate matches) {
  std::vector<size_t> offsets;
  const auto joins = [](char a, char b) {
    return absl::ascii_isalpha(a) && absl::ascii_isalpha(b);
  };
  for (const std::string_view word : words) {
    std::string_view rest = text;
    while (const void* found = memmem(rest.data(), rest.size(), word.data(), word.size())) {
      const std::string_view before(text.data(), static_cast<const char*>(found));
      rest = text.substr(before.size() + word.size());
      if (!before.empty() && joins(before.back(), word.front())) continue;
      if (!rest.empty() && joins(word.back(), rest.front())) continue;
      if (matches(Mention{word, before, absl::StripLeadingAsciiWhitespace(rest)})) {
        offsets.push_back(before.size());
      }
    }
  }
  return offsets;
}

inline bool Mentions(std::string_view text, std::initializer_list<std::string_view> words) {
  return !FindMentions(text, words, [](const Mention&) { return true; }).empty();
}

}  // namespace tickwise::base
