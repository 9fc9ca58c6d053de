#include "service/server/tokens.h"

#include <algorithm>
#include <cstddef>

#include "absl/log/log.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text.h"

namespace tickwise::service {
namespace {

constexpr size_t kSafeTokenLength = 16;

// Takes as long wherever the first difference is.
bool EqualsInConstantTime(std::string_view secret, std::string_view guess) {
  size_t difference = secret.size() ^ guess.size();
  for (size_t i = 0; i < guess.size(); ++i) {
    difference |= static_cast<unsigned char>(secret[i % secret.size()] ^ guess[i]);
  }
  return difference == 0;
}

}  // namespace

absl::StatusOr<Tokens> Tokens::Parse(std::string_view text, std::string_view file_name) {
  Tokens tokens;
  int number = 0;
  const std::string lines = base::WithPlainLineEnds(text);
  for (const std::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    const auto refuse = [&](std::string_view problem) {
      return absl::InvalidArgumentError(absl::StrCat(file_name, ":", number, ": ", problem));
    };
    const std::vector<std::string> words =
        absl::StrSplit(absl::StripAsciiWhitespace(line), absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.empty() || words[0].starts_with('#')) continue;
    if (words.size() > 2 || words.back().starts_with('#')) {
      return refuse("expected NAME TOKEN or a token alone; a comment needs a line of its own");
    }
    const std::string& token = words.back();
    if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
      return refuse("a token must be printable ASCII, in a file saved as UTF-8");
    }
    if (std::ranges::find(tokens.entries_, token, &Entry::token) != tokens.entries_.end()) {
      return refuse("this token is listed twice");
    }
    // Such as a name whose token is missing, or a row of headings.
    LOG_IF(WARNING, token.size() < kSafeTokenLength)
        << file_name << ":" << number << ": the last word is taken as a token, and is short enough "
        << "to be guessed";
    const bool has_inner_equals = token.find('=') < token.find_last_not_of('=');
    LOG_IF(WARNING, token.starts_with('"') || token.starts_with('\'') ||
                        (words.size() == 2 ? words[0].ends_with(':') : has_inner_equals))
        << file_name << ":" << number << ": a quote, = or : is taken as part of the name or token";
    tokens.entries_.push_back(
        {words.size() == 2 ? words[0] : absl::StrCat("line ", number), token, words.size() == 1});
  }
  if (tokens.entries_.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(file_name, " holds no token"));
  }
  return tokens;
}

void Tokens::Succeed(const Tokens& earlier) {
  reloads_ = earlier.reloads_ + 1;
  for (Entry& entry : entries_) {
    if (!entry.is_bare) continue;
    const auto before = std::ranges::find(earlier.entries_, entry.token, &Entry::token);
    entry.identity = before != earlier.entries_.end() && before->is_bare
                         ? before->identity
                         : absl::StrCat(entry.identity, " of reload ", reloads_);
  }
}

bool Tokens::Has(std::string_view identity) const {
  return std::ranges::find(entries_, identity, &Entry::identity) != entries_.end();
}

std::optional<std::string> Tokens::Identify(std::string_view authorization) const {
  constexpr std::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) return std::nullopt;
  std::optional<std::string> identity;
  for (const Entry& entry : entries_) {
    if (EqualsInConstantTime(entry.token, authorization.substr(kScheme.size()))) {
      identity = entry.identity;
    }
  }
  return identity;
}

}  // namespace tickwise::service
