#include "base/junit.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

std::string_view OutcomeOf(const CaseResult& result) {
  if (result.known_failing || result.finding.status == CaseStatus::kSkip) return "skipped";
  if (result.finding.status == CaseStatus::kPass) return "";
  return result.finding.status == CaseStatus::kFail ? "failure" : "error";
}

// Readers split it into packages at each dot, and a version has dots.
std::string ClassName(const CaseResult& result) {
  return absl::StrCat(absl::StrReplaceAll(result.testee, {{".", "_"}}),
                      result.testee.empty() ? "" : ".", result.profile, ".", result.topic);
}

void Add(const CaseResult& result, base::JunitSuite& suite) {
  const Finding& finding = result.finding;
  suite.cases.push_back(
      {.name = result.name,
       .class_name = ClassName(result),
       .time = result.elapsed,
       .outcome = OutcomeOf(result),
       .message = (result.known_failing ? "known to fail: " : "") + finding.message,
       .type = std::string(StatusName(finding.status)),
       .details = Explanation(result, "")});
  if (finding.status == CaseStatus::kPass && !finding.message.empty()) {
    suite.notes += result.name + ": " + finding.message + "\n";
  }
}

}  // namespace

std::string FormatJunit(const Report& report) {
  std::vector<base::JunitSuite> suites;
  for (const auto column : Columns(report)) {
    suites.push_back({.name = column.front().Column()});
    for (const CaseResult& result : column) Add(result, suites.back());
  }
  // So that a reader who sees only this file does not take the run for a pass.
  if (!report.problems.empty()) suites.push_back({.name = "the run"});
  for (const std::string& problem : report.problems) {
    Add({.name = problem,
         .topic = "run",
         .rule = "The run as a whole must be sound.",
         .location = "tickwise conform",
         .profile = "tickwise",
         .finding = {CaseStatus::kError, problem}},
        suites.back());
  }
  return base::JunitXml(suites);
}

}  // namespace tickwise::conformance
