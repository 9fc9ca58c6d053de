#include "base/text.h"

#include <span>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

std::string Totals(std::span<const CaseResult> column) {
  const Tally tally = TallyOf(column);
  std::string text =
      absl::StrCat(base::Printable(column.front().Column()), ": ", tally.pass, " passed");
  if (tally.suspicious > 0) absl::StrAppend(&text, " (", tally.suspicious, " suspicious)");
  absl::StrAppend(&text, ", ", tally.fail, " failed, ", base::Count(tally.error, "error"), ", ",
                  tally.skip, " skipped");
  if (tally.known_failing > 0) absl::StrAppend(&text, "; ", tally.known_failing, " known to fail");
  return text + "\n";
}

}  // namespace

std::string FormatText(const Report& report, bool verbose) {
  std::string text;
  for (const CaseResult& result : report.results) {
    const Finding& finding = result.finding;
    const std::string title =
        base::Printable(absl::StrCat(result.name, " [", result.Column(), "]"));
    const bool has_note = finding.status == CaseStatus::kPass && !finding.message.empty();
    if (result.FailsTheRun()) {
      absl::StrAppend(&text, absl::AsciiStrToUpper(StatusName(finding.status)), " ", title, "\n",
                      Explanation(result, "  "), "\n");
    } else if (verbose || has_note) {
      absl::StrAppend(&text, result.known_failing ? "known " : "", StatusName(finding.status), " ",
                      title, finding.message.empty() ? "" : ": ", base::Printable(finding.message),
                      "\n");
    }
  }
  for (const auto column : Columns(report)) text += Totals(column);
  if (report.results.empty()) text += "This shard has no cases.\n";
  for (const std::string& problem : report.problems) {
    absl::StrAppend(&text, "FAIL ", base::Printable(problem), "\n");
  }
  return text;
}

}  // namespace tickwise::conformance
