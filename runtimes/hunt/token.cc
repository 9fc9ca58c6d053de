#include "runtimes/hunt/token.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text.h"

namespace tickwise::hunt {
namespace {

constexpr std::string_view kVersion = "th1";
constexpr size_t kPointIdLength = 10;

std::string CheckOf(std::string_view text) {
  // The largest prime below 26 * 26, so that any one wrong character shows.
  constexpr int kModulus = 673;
  int sum = 0;
  for (const unsigned char c : text) sum = (sum * 31 + c) % kModulus;
  return {static_cast<char>('a' + sum / 26), static_cast<char>('a' + sum % 26)};
}

std::string_view WithoutSurroundings(std::string_view text) {
  constexpr std::string_view kSurroundings = " \t\r\n'\"`.";
  text.remove_prefix(std::min(text.find_first_not_of(kSurroundings), text.size()));
  return text.substr(0, text.find_last_not_of(kSurroundings) + 1);
}

absl::Status Refuse(std::string_view token, std::string_view problem) {
  return absl::InvalidArgumentError(
      absl::StrCat("'", base::Printable(base::ToUtf8(token, 80)), "' ", problem));
}

}  // namespace

std::string FormatToken(const Delays& delays) {
  std::string token(kVersion);
  for (const auto& [id, ms] : delays) absl::StrAppend(&token, ".", id, "-", ms);
  return absl::StrCat(token, ".", CheckOf(token));
}

absl::StatusOr<Delays> ParseToken(std::string_view token) {
  token = WithoutSurroundings(token);
  const std::vector<std::string_view> parts = absl::StrSplit(token, '.');
  if (parts[0] != kVersion) {
    if (parts[0] == "tw1") return Refuse(token, "is a witness, which 'tickwise replay' takes");
    int version = 0;
    const bool newer =
        parts[0].starts_with("th") && absl::SimpleAtoi(parts[0].substr(2), &version) && version > 1;
    return Refuse(token, newer ? "is a token of a newer version of Tickwise"
                               : "is not a token: those from 'tickwise hunt' start with 'th1.'");
  }
  absl::Status damaged = Refuse(token, "is a token that was cut short or mistyped");
  if (parts.size() < 2 || parts.back() != CheckOf(token.substr(0, token.rfind('.')))) {
    return damaged;
  }
  Delays delays;
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    const std::pair<std::string, std::string> entry =
        absl::StrSplit(parts[i], absl::MaxSplits('-', 1));
    int ms = 0;
    if (entry.first.size() != kPointIdLength ||
        !std::ranges::all_of(entry.first, absl::ascii_isalnum) ||
        !absl::SimpleAtoi(entry.second, &ms) || ms < 1 || ms > kMaxDelayMs) {
      return damaged;
    }
    delays[entry.first] = ms;
  }
  return delays;
}

}  // namespace tickwise::hunt
