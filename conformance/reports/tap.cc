#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

// An unescaped # would begin a directive.
std::string TapText(std::string_view text) {
  return absl::StrReplaceAll(base::Printable(text), {{"\\", "\\\\"}, {"#", "\\#"}});
}

}  // namespace

std::string FormatTap(const Report& report) {
  std::string tap =
      absl::StrCat("TAP version 13\n1..", report.results.size() + report.problems.size(), "\n");
  int number = 0;
  for (const CaseResult& result : report.results) {
    const Finding& finding = result.finding;
    absl::StrAppend(&tap, result.WentWrong() ? "not ok " : "ok ", ++number, " - ",
                    TapText(absl::StrCat(result.name, " [", result.Column(), "]")));
    if (result.known_failing) tap += " # TODO known to fail";
    if (finding.status == CaseStatus::kSkip) tap += " # SKIP " + TapText(finding.message);
    tap += "\n";
    if (finding.status != CaseStatus::kSkip && !finding.message.empty()) {
      tap += Explanation(result, "# ");
    }
  }
  for (const std::string& problem : report.problems) {
    absl::StrAppend(&tap, "not ok ", ++number, " - ", TapText(problem), "\n");
  }
  return tap;
}

}  // namespace tickwise::conformance
