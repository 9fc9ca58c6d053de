#include "base/json.h"

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

base::JsonObject CaseJson(const CaseResult& result) {
  const Finding& finding = result.finding;
  std::vector<base::JsonObject> observed;
  observed.reserve(finding.observed.size());
  for (const Order& order : finding.observed) {
    observed.push_back(
        base::JsonObject().Add("lines", order.lines).Add("exitCode", order.exit_code));
  }
  return base::JsonObject()
      .Add("name", result.name)
      .Add("status", StatusName(finding.status))
      .Add("topic", result.topic)
      .Add("rule", result.rule)
      .Add("location", result.location)
      .Add("testee", result.testee)
      .Add("profile", result.profile)
      .Add("message", finding.message)
      .Add("details", finding.details)
      .Add("script", finding.script)
      .Add("observed", observed)
      .Add("suspicious", finding.suspicious)
      .Add("knownFailing", result.known_failing)
      .Add("elapsedMs", absl::ToInt64Milliseconds(result.elapsed));
}

}  // namespace

std::string FormatJson(const Report& report) {
  std::vector<base::JsonObject> cases;
  cases.reserve(report.results.size());
  for (const CaseResult& result : report.results) cases.push_back(CaseJson(result));
  const Tally tally = TallyOf(report.results);
  const base::JsonObject totals = base::JsonObject()
                                      .Add("pass", tally.pass)
                                      .Add("fail", tally.fail)
                                      .Add("error", tally.error)
                                      .Add("skip", tally.skip)
                                      .Add("knownFailing", tally.known_failing)
                                      .Add("suspicious", tally.suspicious);
  return base::ToJson(base::JsonObject()
                          .Add("ok", report.Passed())
                          .Add("totals", totals)
                          .Add("problems", report.problems)
                          .Add("cases", cases)) +
         "\n";
}

}  // namespace tickwise::conformance
