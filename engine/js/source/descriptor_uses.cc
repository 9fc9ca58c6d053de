#include "engine/js/source/descriptor_uses.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "absl/strings/strip.h"

namespace tickwise::engine {
namespace {

constexpr auto kTakeDescriptor = std::to_array<std::string_view>(
    {"appendFile", "close", "fstat", "fsync", "read", "readFile", "write", "writeFile"});

bool IsGivenBack(const base::Tokens& tokens, int at) {
  const std::string_view function = absl::StripSuffix(tokens[at - 2].text, "Sync");
  return tokens.Spell(at - 4, "fs .") && tokens.Is(at - 1, "(") &&
         tokens.IsAnyOf(at + 1, {",", ")"}) &&
         std::ranges::find(kTakeDescriptor, function) != kTakeDescriptor.end();
}

// The NAME of `const NAME = fs.openSync(...);` or of `fs.open(..., (error, NAME) => {...})`.
// -1 for any other use of the function at `at`.
int ReceiverOf(const base::Tokens& tokens, int at) {
  if (!tokens.Spell(at - 2, "fs .") || !tokens.Is(at + 1, "(")) return -1;
  const int close = tokens[at + 1].partner;
  if (tokens.Is(at, "openSync")) {
    const bool ends =
        tokens.Is(close + 1, ";") ||
        (tokens[close + 1].starts_line && tokens[close + 1].kind == base::Token::Kind::kWord);
    const bool is_declared = tokens.IsAnyOf(at - 5, {"const", "let", "var"}) &&
                             tokens.Is(at - 3, "=") && !tokens.Is(at - 6, "export");
    return ends && is_declared ? at - 4 : -1;
  }
  for (int open = at + 2; open < close; open = std::max(open, tokens[open].partner) + 1) {
    if (tokens.Is(open, "(") && tokens.IsAnyOf(open - 1, {",", "function", "async"}) &&
        tokens.Is(open + 2, ",") && tokens.Is(open + 4, ")") &&
        tokens.IsAnyOf(open + 5, {"=>", "{"})) {
      return open + 3;
    }
  }
  return -1;
}

// Also as the key of `fs['open']`.
bool NamesOpen(const base::Tokens& tokens, int at) {
  std::string_view name = tokens[at].text;
  if (tokens[at].kind == base::Token::Kind::kString && tokens.Is(at - 1, "[")) {
    name = name.substr(1, name.size() - 2);
  }
  return name == "open" || name == "openSync";
}

}  // namespace

bool MayUseDescriptorNumber(const base::Tokens& tokens) {
  std::set<int> receivers;
  std::set<std::string_view> names;
  for (int at = 0; at < tokens.size(); ++at) {
    if (!NamesOpen(tokens, at)) continue;
    const int receiver = ReceiverOf(tokens, at);
    if (receiver < 0) return true;
    receivers.insert(receiver);
    names.insert(tokens[receiver].text);
  }
  if (names.empty()) return false;
  for (int at = 0; at < tokens.size(); ++at) {
    if (tokens.Is(at, "arguments")) return true;
    if (names.contains(tokens[at].text) && !receivers.contains(at) && !IsGivenBack(tokens, at)) {
      return true;
    }
  }
  return false;
}

}  // namespace tickwise::engine
