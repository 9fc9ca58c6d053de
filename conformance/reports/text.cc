#include "base/text.h"

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

constexpr size_t kMostMissingNames = 12;
// A note that more cases share is given once.
constexpr int kMostRepeats = 3;

bool HasNote(const CaseResult& result) {
  return result.finding.status == CaseStatus::kPass && !result.finding.message.empty();
}

std::string Cases(std::span<const CaseResult> column, bool verbose) {
  std::map<std::string, int> notes;
  for (const CaseResult& result : column) {
    if (HasNote(result) && !result.change) ++notes[result.finding.message];
  }
  std::string text;
  for (const CaseResult& result : column) {
    const std::string& message = result.finding.message;
    const std::string title =
        base::Printable(absl::StrCat(result.name, " [", result.Column(), "]"));
    if (result.FailsTheRun()) {
      std::string words = StatusWords(result);
      words.replace(0, words.find(' '), absl::AsciiStrToUpper(StatusName(result.finding.status)));
      absl::StrAppend(&text, words, " ", title, "\n", Explanation(result, "  "), "\n");
    } else if (verbose || result.Changed() ||
               (HasNote(result) && !result.change && notes[message] <= kMostRepeats)) {
      absl::StrAppend(&text, StatusWords(result), " ", title, message.empty() ? "" : ": ",
                      base::Printable(message), "\n");
    }
  }
  for (const auto& [note, count] : notes) {
    if (verbose || count <= kMostRepeats) continue;
    absl::StrAppend(&text, "pass ", count, " cases [", base::Printable(column.front().Column()),
                    "]: ", base::Printable(note), "\n");
  }
  return text;
}

std::string Missing(std::span<const CaseResult> column, bool verbose) {
  const std::vector<MissingName> names = MissingNames(column);
  if (names.empty()) return "";
  const std::span shown =
      std::span(names).first(verbose ? names.size() : std::min(names.size(), kMostMissingNames));
  size_t width = 0;
  for (const MissingName& missing : shown) width = std::max(width, missing.name.size());
  std::string text = absl::StrCat(base::Printable(column.front().testee), " lacks:\n");
  for (const auto& [name, cases, alone] : shown) {
    absl::StrAppend(&text, "  ", base::PadRight(base::Printable(name), width), "  ",
                    base::Count(cases, "case"));
    if (alone > 0) absl::StrAppend(&text, " (", alone, " for this alone)");
    text += "\n";
  }
  if (shown.size() < names.size()) {
    absl::StrAppend(&text, "  and ", names.size() - shown.size(), " more, which --verbose lists\n");
  }
  return text;
}

}  // namespace

std::string FormatText(const Report& report, bool verbose) {
  const std::vector<std::span<const CaseResult>> columns = Columns(report);
  std::string text;
  for (const auto column : columns) text += Cases(column, verbose);
  if (verbose || !report.has_baseline) {
    for (const auto column : columns) text += Missing(column, verbose);
  }
  for (const auto column : columns) {
    absl::StrAppend(&text, base::Printable(column.front().Column()), ": ",
                    TallyWords(TallyOf(column)), "\n");
  }
  if (report.has_baseline) absl::StrAppend(&text, ChangeSummary(report), "\n");
  if (report.results.empty()) text += "This shard has no cases.\n";
  for (const std::string& problem : report.problems) {
    absl::StrAppend(&text, "FAIL ", base::Printable(problem), "\n");
  }
  return text;
}

}  // namespace tickwise::conformance
