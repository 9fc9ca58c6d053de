#include "cli/hunt/known_flaky.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/hunt/wording.h"

namespace tickwise::cli {
namespace {

bool IsBlankOrComment(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return text.empty() || text.starts_with('#');
}

// Where the quoted name or the comment begins. Each starts a word.
size_t EndOfUnquoted(std::string_view line) {
  size_t at = line.find_first_of("\"#");
  while (at != std::string_view::npos && at > 0 && !absl::ascii_isspace(line[at - 1])) {
    at = line.find_first_of("\"#", at + 1);
  }
  return std::min(at, line.size());
}

bool HasClosingQuote(std::string_view quoted) {
  for (size_t at = 1; at < quoted.size(); ++at) {
    if (quoted[at] == '"' && IsBlankOrComment(quoted.substr(at + 1))) return true;
  }
  return false;
}

// So that the first line of a report's entry can be pasted as it is.
std::string_view WithoutLabel(std::string_view line) {
  for (const std::string_view label : {"FLAKY ", "KNOWN ", "FLAKY\t", "KNOWN\t"}) {
    if (absl::ConsumePrefix(&line, label)) break;
  }
  return absl::StripAsciiWhitespace(line);
}

// As reports spell it, and without a line number, which the next edit would change.
std::string PlainPath(std::string_view path) {
  const size_t last = path.find_last_not_of("0123456789");
  if (last != std::string_view::npos && path[last] == ':') path = path.substr(0, last);
  return std::filesystem::path(absl::StrReplaceAll(path, {{"\\", "/"}})).lexically_normal();
}

}  // namespace

absl::StatusOr<KnownFlaky> KnownFlaky::Read(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, base::ReadFile(path));
  return Parse(bytes, base::DisplayName(path));
}

absl::StatusOr<KnownFlaky> KnownFlaky::Parse(std::string_view bytes, const std::string& file) {
  ASSIGN_OR_RETURN(const std::string text, base::CleanText(bytes, file));
  KnownFlaky list;
  int number = 0;
  for (const std::string& whole_line : base::SplitLines(text)) {
    ++number;
    const std::string_view line = WithoutLabel(absl::StripAsciiWhitespace(whole_line));
    if (IsBlankOrComment(line)) continue;
    const size_t split = EndOfUnquoted(line);
    std::string_view unquoted = absl::StripAsciiWhitespace(line.substr(0, split));
    const std::string_view quoted = IsBlankOrComment(line.substr(split)) ? "" : line.substr(split);
    if (absl::ConsumePrefix(&unquoted, "version:")) {
      if (absl::StripAsciiWhitespace(unquoted) == "1") continue;
      return base::ErrorAt(file, number, "this Tickwise reads known-flaky lists of version 1");
    }
    if (quoted.empty() ? absl::StrContains(unquoted, "“") : !HasClosingQuote(quoted)) {
      return base::ErrorAt(file, number,
                           "put the test's name between two straight quotes, as in: "
                           "test/job.test.js \"job finishes\"  # A comment may follow.");
    }
    list.entries_.push_back(
        {absl::StrCat(file, ":", number), std::string(unquoted), std::string(quoted)});
  }
  return list;
}

bool KnownFlaky::Entry::Names(const hunt::Test& test) const {
  const std::string name = PlainText(test.name);
  const auto in_file = [&] { return PlainPath(unquoted) == test.file; };
  if (quoted.empty()) return unquoted == name || in_file();
  std::string_view rest = quoted;
  return absl::ConsumePrefix(&rest, absl::StrCat("\"", name, "\"")) && IsBlankOrComment(rest) &&
         (unquoted.empty() || in_file());
}

void KnownFlaky::Apply(hunt::Findings& findings) const {
  const std::vector<HuntEntry> reported = HuntEntries(findings);
  for (const Entry& entry : entries_) {
    const auto named = [&](const hunt::Test& test) { return entry.Names(test); };
    for (hunt::Flake& flake : findings.flaky) flake.known |= named(flake.test);
    if (std::ranges::any_of(reported, named, &HuntEntry::test)) continue;
    // Neither fails the run: another shard, seed or command may still need the entry.
    findings.notes.push_back(entry.location + (std::ranges::any_of(findings.steady, named)
                                                   ? " is listed as flaky, but was steady."
                                                   : " names no test that ran."));
  }
}

}  // namespace tickwise::cli
