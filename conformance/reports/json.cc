#include "base/json.h"

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

base::JsonObject OrderJson(const Order& order) {
  return base::JsonObject().Add("lines", order.lines).Add("exitCode", order.exit_code);
}

base::JsonObject CaseJson(const CaseResult& result) {
  const Finding& finding = result.finding;
  std::vector<base::JsonObject> observed;
  observed.reserve(finding.observed.size());
  for (const Order& order : finding.observed) observed.push_back(OrderJson(order));
  base::JsonObject json;
  json.Add("name", result.name)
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
      .Add("elapsedMs", absl::ToInt64Milliseconds(result.elapsed))
      .Add("missing", finding.missing);
  if (!result.source.empty()) json.Add("source", result.source);
  if (finding.comparison) {
    json.Add("expected", OrderJson(finding.comparison->expected))
        .Add("actual", OrderJson(finding.comparison->actual));
  }
  if (result.change) {
    json.Add("baseline", result.change->before ? StatusName(*result.change->before) : "absent");
  }
  return json;
}

base::JsonObject PartJson(const Part& part) {
  return base::JsonObject()
      .Add("testee", part.testee)
      .Add("profile", part.profile)
      .Add("selection", part.selection)
      .Add("shard", part.shard)
      .Add("shards", part.shards);
}

}  // namespace

std::string FormatJson(const Report& report) {
  std::vector<base::JsonObject> cases;
  cases.reserve(report.results.size());
  for (const CaseResult& result : report.results) cases.push_back(CaseJson(result));
  std::vector<base::JsonObject> parts;
  parts.reserve(report.parts.size());
  for (const Part& part : report.parts) parts.push_back(PartJson(part));
  const Tally tally = TallyOf(report.results);
  const base::JsonObject totals = base::JsonObject()
                                      .Add("pass", tally.pass)
                                      .Add("fail", tally.fail)
                                      .Add("error", tally.error)
                                      .Add("skip", tally.skip)
                                      .Add("knownFailing", tally.known_failing)
                                      .Add("suspicious", tally.suspicious);
  return base::ToJson(base::JsonObject()
                          .Add("version", kReportVersion)
                          .Add("ok", report.Passed())
                          .Add("totals", totals)
                          .Add("problems", report.problems)
                          .Add("parts", parts)
                          .Add("cases", cases)) +
         "\n";
}

}  // namespace tickwise::conformance
