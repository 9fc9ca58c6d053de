#include "conformance/runner/known_failing.h"

#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/file.h"

namespace tickwise::conformance {
namespace {

// A comment begins at a # that starts a word.
std::string_view WithoutComment(std::string_view line) {
  size_t hash = line.find('#');
  while (hash != std::string_view::npos && hash > 0 && !absl::ascii_isspace(line[hash - 1])) {
    hash = line.find('#', hash + 1);
  }
  return absl::StripAsciiWhitespace(line.substr(0, hash));
}

}  // namespace

absl::StatusOr<KnownFailing> KnownFailing::Parse(std::string_view text, const std::string& file,
                                                 const std::vector<Case>& cases) {
  std::set<std::string> names;
  for (const Case& entry : cases) names.insert(entry.name());
  KnownFailing list;
  int number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = WithoutComment(line);
    if (line.empty()) continue;
    if (absl::ConsumePrefix(&line, "version:")) {
      if (absl::StripAsciiWhitespace(line) == "1") continue;
      return base::ErrorAt(file, number, "this Tickwise reads known-failing lists of version 1");
    }
    const bool flaky = absl::ConsumePrefix(&line, "flaky:");
    const std::string name(absl::StripAsciiWhitespace(line));
    list.entries_.push_back({name, absl::StrCat(file, ":", number), flaky, names.contains(name)});
  }
  return list;
}

void KnownFailing::Apply(Report& report) const {
  for (const Entry& entry : entries_) {
    bool passed = false;
    bool went_wrong = false;
    for (CaseResult& result : report.results) {
      if (result.name != entry.name) continue;
      result.known_failing = result.WentWrong();
      went_wrong |= result.WentWrong();
      passed |= result.finding.status == CaseStatus::kPass;
    }
    if (!entry.names_a_case) {
      report.problems.push_back(absl::StrCat(entry.location, ": `", entry.name,
                                             "` names no case; --list shows the names"));
    } else if (passed && !went_wrong && !entry.flaky) {
      report.problems.push_back(
          absl::StrCat(entry.location, ": ", entry.name, " passes; take it off the list"));
    }
  }
}

}  // namespace tickwise::conformance
