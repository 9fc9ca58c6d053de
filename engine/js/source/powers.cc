#include "engine/js/source/powers.h"

#include <algorithm>
#include <cstddef>
#include <optional>

namespace tickwise::engine {
namespace {

// A number, a variable or a property's name. A bracket after one is a call or an index.
bool IsAtom(const base::Tokens& tokens, int at) {
  if (tokens[at].kind == base::Token::Kind::kNumber) return true;
  return tokens[at].kind == base::Token::Kind::kWord &&
         (tokens.IsMember(at) ||
          !tokens.IsAnyOf(at, {"async",  "await",      "case",  "class",    "default", "delete",
                               "do",     "else",       "for",   "function", "if",      "import",
                               "in",     "instanceof", "new",   "of",       "return",  "throw",
                               "typeof", "void",       "while", "with",     "yield"}));
}

// The first token of a base such as `n`, `(a + b)` or `list[0].size()`.
std::optional<int> StartOfBase(const base::Tokens& tokens, int last) {
  if (tokens.IsAnyOf(last, {")", "]"})) {
    const int open = tokens[last].partner;
    if (IsAtom(tokens, open - 1) || tokens.IsAnyOf(open - 1, {")", "]"})) {
      return StartOfBase(tokens, open - 1);
    }
    const bool follows_operator = tokens[open - 1].kind == base::Token::Kind::kPunctuator &&
                                  !tokens.IsAnyOf(open - 1, {"}", "?."});
    const bool begins_value =
        follows_operator || tokens.Is(open - 1, "return") || tokens[open - 1].text.ends_with("${");
    return begins_value ? std::optional(open) : std::nullopt;
  }
  if (!IsAtom(tokens, last)) return std::nullopt;
  return tokens.IsMember(last) ? StartOfBase(tokens, last - 2) : last;
}

// Whether the token at `at` is an operator of the one operand after it.
bool IsPrefix(const base::Tokens& tokens, int at) {
  if (tokens.IsAnyOf(at, {"+", "-"})) {
    return !IsAtom(tokens, at - 1) && !tokens.IsAnyOf(at - 1, {")", "]"});
  }
  return tokens.IsAnyOf(at, {"++", "--", "!", "~", "await", "delete", "new", "typeof", "void"});
}

// The last token of an exponent such as `-1`, `(n - 1)` or `this.tries++`.
std::optional<int> EndOfExponent(const base::Tokens& tokens, int first) {
  int last = tokens.IsAnyOf(first, {"+", "-", "++", "--"}) ? first + 1 : first;
  if (!tokens.Is(last, "(") && !IsAtom(tokens, last)) return std::nullopt;
  last = std::max(last, tokens[last].partner);
  while (tokens.IsAnyOf(last + 1, {"(", "[", ".", "?."})) {
    const int next = tokens.IsMember(last + 2) ? last + 2 : last + 1;
    last = std::max(next, tokens[next].partner);
  }
  if (tokens.IsAnyOf(last + 1, {"++", "--"}) && !tokens[last + 1].starts_line) ++last;
  const bool goes_on = tokens.Is(last + 1, "**") || tokens[last + 1].text.starts_with('`');
  return goes_on || last >= tokens.size() ? std::nullopt : std::optional(last);
}

struct Power {
  int first;
  int last;
};

std::optional<Power> PowerAt(const base::Tokens& tokens, int at) {
  if (!tokens.Is(at, "**") || !tokens.balanced()) return std::nullopt;
  const std::optional<int> first = StartOfBase(tokens, at - 1);
  const std::optional<int> last = EndOfExponent(tokens, at + 1);
  if (!first || !last || IsPrefix(tokens, *first - 1)) return std::nullopt;
  return Power{*first, *last};
}

}  // namespace

bool CanWatchPower(const base::Tokens& tokens, int at) { return PowerAt(tokens, at).has_value(); }

void WatchPowers(const base::Tokens& tokens, std::vector<SourceEdit>& edits) {
  const std::vector<SourceEdit> others = edits;
  for (int at = 0; at < tokens.size(); ++at) {
    const std::optional<Power> power = PowerAt(tokens, at);
    if (!power) continue;
    const size_t begin = tokens.OffsetOf(power->first);
    const size_t end = tokens.OffsetOf(power->last) + tokens[power->last].text.size();
    // The length of a busy-wait is rewritten already, and its last digits do not matter.
    if (std::ranges::any_of(others, [&](const SourceEdit& edit) {
          return edit.offset <= end && begin < edit.offset + edit.size;
        })) {
      continue;
    }
    edits.push_back({begin, 0, " __tickwise.power("});
    edits.push_back({tokens.OffsetOf(at), tokens[at].text.size(), ","});
    edits.push_back({end, 0, ")"});
  }
}

}  // namespace tickwise::engine
