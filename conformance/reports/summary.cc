#include "conformance/reports/summary.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/text.h"

namespace tickwise::conformance {

void Tally::Add(const CaseResult& result) {
  const CaseStatus status = result.finding.status;
  pass += int{status == CaseStatus::kPass};
  fail += int{status == CaseStatus::kFail};
  error += int{status == CaseStatus::kError};
  skip += int{status == CaseStatus::kSkip};
  known_failing += int{result.known_failing};
  suspicious += int{result.finding.suspicious};
}

Tally TallyOf(std::span<const CaseResult> results) {
  Tally tally;
  for (const CaseResult& result : results) tally.Add(result);
  return tally;
}

std::vector<std::span<const CaseResult>> Columns(const Report& report) {
  std::vector<std::span<const CaseResult>> columns;
  // Two testees may have one name, but each begins with the same case.
  for (auto first = report.results.begin(); first != report.results.end();) {
    const auto end =
        std::ranges::find(first + 1, report.results.end(), first->name, &CaseResult::name);
    columns.emplace_back(first, end);
    first = end;
  }
  return columns;
}

std::string_view StatusName(CaseStatus status) {
  switch (status) {
    case CaseStatus::kPass:
      return "pass";
    case CaseStatus::kFail:
      return "fail";
    case CaseStatus::kError:
      return "error";
    case CaseStatus::kSkip:
      break;
  }
  return "skip";
}

std::string Explanation(const CaseResult& result, std::string_view indent) {
  std::string text;
  const auto add = [&](std::string_view lines, std::string_view deeper) {
    for (const std::string& line : base::SplitLines(lines)) {
      absl::StrAppend(&text, indent, line.empty() ? "" : deeper, base::Printable(line), "\n");
    }
  };
  add(absl::StrCat(result.location, ": ", result.rule), "");
  add(result.finding.message, "");
  add(result.finding.details, "  ");
  if (!result.finding.script.empty()) add("The script:", "");
  add(result.finding.script, "  ");
  return text;
}

}  // namespace tickwise::conformance
