#include "conformance/runner/known_failing.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/text.h"
#include "conformance/runner/selection.h"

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

// A name that would be read as something else becomes a pattern, with ? for each such character.
std::string EntryFor(std::string name) {
  const bool reads_back =
      WithoutComment(name) == name && !name.starts_with("flaky:") && !name.starts_with("version:");
  if (reads_back) return name;
  std::ranges::replace_if(name, [](char c) { return absl::StrContains(" #:[\\*", c); }, '?');
  return name;
}

}  // namespace

absl::StatusOr<KnownFailing> KnownFailing::Parse(std::string_view text, const std::string& file,
                                                 const std::set<std::string>& names) {
  KnownFailing list;
  list.file_ = file;
  list.lines_ = base::SplitLines(text);
  int number = 0;
  for (std::string_view line : list.lines_) {
    ++number;
    line = WithoutComment(line);
    if (line.empty()) continue;
    if (absl::ConsumePrefix(&line, "version:")) {
      if (absl::StripAsciiWhitespace(line) == "1") continue;
      return base::ErrorAt(file, number, "this Tickwise reads known-failing lists of version 1");
    }
    Entry entry{.line = number, .flaky = absl::ConsumePrefix(&line, "flaky:")};
    entry.text = absl::StripAsciiWhitespace(line);
    // A case's own name is never a pattern, whatever it holds.
    if (names.contains(entry.text)) {
      entry.names = {entry.text};
    } else {
      for (const std::string& name : names) {
        if (MatchesWildcard(name, entry.text)) entry.names.insert(name);
      }
    }
    list.entries_.push_back(std::move(entry));
  }
  return list;
}

void KnownFailing::IgnoreEntriesForOtherCases() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.names.empty(); });
}

// A pattern may be there for a case that another shard runs.
bool KnownFailing::Entry::IsStale(const Report& report) const {
  std::set<std::string> ran;
  bool passed = false;
  for (const CaseResult& result : report.results) {
    if (!names.contains(result.name)) continue;
    if (result.WentWrong() || result.finding.message == kInterrupted) return false;
    ran.insert(result.name);
    passed |= result.finding.status == CaseStatus::kPass;
  }
  return passed && !flaky && ran == names;
}

void KnownFailing::Apply(Report& report) const {
  for (const Entry& entry : entries_) {
    for (CaseResult& result : report.results) {
      if (entry.names.contains(result.name)) result.known_failing = result.WentWrong();
    }
    const std::string where = absl::StrCat(file_, ":", entry.line, ": ");
    if (entry.names.empty()) {
      report.problems.push_back(
          absl::StrCat(where, "`", entry.text, "` names no case; --list shows the names"));
    } else if (entry.IsStale(report)) {
      report.problems.push_back(absl::StrCat(where, entry.text, " passes; take it off the list"));
    }
  }
}

std::string KnownFailing::Updated(const Report& report) const {
  std::set<int> dropped;
  std::set<std::string> listed;
  for (const Entry& entry : entries_) {
    if (entry.names.empty() || entry.IsStale(report)) dropped.insert(entry.line);
    listed.insert(entry.names.begin(), entry.names.end());
  }
  std::string text = lines_.empty() ? "version: 1\n" : "";
  int number = 0;
  for (const std::string& line : lines_) {
    if (!dropped.contains(++number)) absl::StrAppend(&text, line, "\n");
  }
  std::map<std::string, bool> is_flaky;
  for (const CaseResult& result : report.results) {
    if (!result.WentWrong() || listed.contains(result.name)) continue;
    // A runtime's runs stop at the first wrong order, so any earlier order passed.
    is_flaky[result.name] |= result.finding.comparison && result.finding.observed.size() > 1;
  }
  for (const auto& [name, flaky] : is_flaky) {
    absl::StrAppend(&text, flaky ? "flaky: " : "", EntryFor(name), "\n");
  }
  return text;
}

}  // namespace tickwise::conformance
