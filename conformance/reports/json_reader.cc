#include "conformance/reports/json_reader.h"

#include <optional>
#include <stdexcept>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"
#include "nlohmann/json.hpp"

namespace tickwise::conformance {
namespace {

using Json = nlohmann::json;
using Texts = std::vector<std::string>;

CaseStatus StatusNamed(const std::string& name) {
  using enum CaseStatus;
  for (const CaseStatus status : {kPass, kFail, kError, kSkip}) {
    if (StatusName(status) == name) return status;
  }
  throw std::invalid_argument("no case can have the status " + name);
}

Order OrderOf(const Json& json) { return {json.at("lines"), json.at("exitCode")}; }

CaseResult ResultOf(const Json& json) {
  CaseResult result{.name = json.at("name"),
                    .topic = json.at("topic"),
                    .rule = json.at("rule"),
                    .location = json.at("location"),
                    .testee = json.at("testee"),
                    .profile = json.at("profile"),
                    .finding = {.status = StatusNamed(json.at("status")),
                                .message = json.at("message"),
                                .details = json.at("details"),
                                .suspicious = json.at("suspicious"),
                                .script = json.at("script"),
                                .missing = json.value("missing", Texts())},
                    .known_failing = json.at("knownFailing"),
                    .elapsed = absl::Milliseconds(json.at("elapsedMs").get<double>()),
                    .source = json.value("source", "")};
  for (const Json& order : json.at("observed")) result.finding.observed.push_back(OrderOf(order));
  if (json.contains("expected")) {
    result.finding.comparison =
        Comparison{OrderOf(json.at("expected")), OrderOf(json.at("actual"))};
  }
  return result;
}

Part PartOf(const Json& json) {
  Part part{json.at("testee"), json.at("profile"), json.at("selection"), json.at("shard"),
            json.at("shards")};
  if (part.shard < 1 || part.shard > part.shards) throw std::invalid_argument("no such shard");
  return part;
}

}  // namespace

absl::StatusOr<Report> ReadJsonReport(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(path));
  const auto refuse = [&](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(base::DisplayName(path), why...));
  };
  try {
    const Json json = Json::parse(text);
    if (json.value("version", 1) != kReportVersion) {
      return refuse(": this Tickwise reads reports of version ", kReportVersion);
    }
    Report report{.problems = json.at("problems")};
    for (const Json& entry : json.at("cases")) report.results.push_back(ResultOf(entry));
    if (json.contains("parts")) {
      for (const Json& entry : json.at("parts")) report.parts.push_back(PartOf(entry));
    }
    return report;
  } catch (const std::exception& error) {
    const std::string_view why = error.what();
    // The library begins with its own name for the error, in brackets.
    const size_t start = why.starts_with('[') ? why.find(' ') + 1 : 0;
    return refuse(" is not a report from `tickwise conform --json`: ",
                  text.empty() ? "it is empty" : why.substr(start, 200));
  }
}

}  // namespace tickwise::conformance
