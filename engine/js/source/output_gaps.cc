#include "engine/js/source/output_gaps.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/paths.h"
#include "base/syntax/tokens.h"

namespace tickwise::engine {
namespace {

// Nothing tells us when QuickJS makes an error of its own, but its messages are built from these.
constexpr auto kEngineErrorWords = std::to_array<std::string_view>(
    {"not a",        "not i",          "not def",       "not supp",        "cannot ",
     "could not",    "invalid ",       "expect",        "must ",           "too ",
     "out of ",      "out-of-bound",   "read-only",     "circular ",       "stack overflow",
     "empty array",  "no setter",      "no property",   "private ",        "proxy",
     "forbidden",    "requires 'new'", "redeclaration", "self resolution", "is detached",
     "BigInt ",      "bigint ",        "is NaN",        "toPrimitive",     "only once",
     "is immutable", "malformed"});

constexpr auto kEngineErrorHeadings = std::to_array<std::string_view>(
    {"TypeError: ", "RangeError: ", "ReferenceError: ", "SyntaxError: ", "URIError: "});

bool HasEngineWords(std::string_view text) {
  return std::ranges::any_of(
      kEngineErrorWords, [&](std::string_view words) { return absl::StrContains(text, words); });
}

// Takes out each of the script's own strings that stands whole in `text`.
std::string WithoutOwnStrings(std::string_view text, const Script& script) {
  std::vector<std::pair<std::string_view, std::string_view>> removals;
  for (const auto& [path, content] : script.files) {
    const base::Tokens tokens(content);
    for (int at = 0; at < tokens.size(); ++at) {
      const base::Token& token = tokens[at];
      if (token.kind != base::Token::Kind::kString &&
          token.kind != base::Token::Kind::kTemplatePart)
        continue;
      for (std::string_view piece : absl::StrSplit(token.text, absl::ByAnyChar("'\"`${}%\\"))) {
        // Leave out the letter of an escape or a placeholder.
        if (!piece.empty() && piece.data() != token.text.data() &&
            absl::StrContains("%\\", *(piece.data() - 1))) {
          piece.remove_prefix(1);
        }
        if (HasEngineWords(piece)) removals.emplace_back(piece, "\n");
      }
    }
  }
  return absl::StrReplaceAll(text, removals);
}

bool SeemsEngineMessage(std::string_view text, const Script& script) {
  if (!HasEngineWords(text)) return false;
  return std::ranges::any_of(
             kEngineErrorHeadings,
             [&](std::string_view heading) { return absl::StrContains(text, heading); }) ||
         HasEngineWords(WithoutOwnStrings(text, script));
}

}  // namespace

std::string_view FindOutputGap(std::string_view text, const Script& script) {
  if (absl::StrContains(text, "    at ")) return "the script prints a stack trace";
  if (absl::StrContains(text, kWorkingDirectory) || absl::StrContains(text, "/usr/bin/node")) {
    return "the script prints a path";
  }
  if (absl::StrContains(text, "__tickwise")) return "the script prints its own code";
  if (SeemsEngineMessage(text, script)) {
    return "the script seems to print an error message that V8 words differently";
  }
  return "";
}

}  // namespace tickwise::engine
