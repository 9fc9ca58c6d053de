// The outcome of a conformance run: a result for each case on each testee. Plain data, which the
// runner fills in and the report writers read once its threads have ended.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

// One case on one testee.
struct CaseResult {
  std::string name;
  std::string topic;
  std::string rule;
  std::string location;
  std::string testee;
  std::string profile;
  Finding finding;
  // It went wrong, and the known-failing list says so.
  bool known_failing = false;
  absl::Duration elapsed;

  bool WentWrong() const {
    return finding.status == CaseStatus::kFail || finding.status == CaseStatus::kError;
  }
  bool FailsTheRun() const { return WentWrong() && !known_failing; }
  // "Bun 1.3.11 as node24".
  std::string Column() const { return testee + " as " + profile; }
};

struct Report {
  // Testee by testee.
  std::vector<CaseResult> results;
  // What fails the run apart from its cases, such as an interruption.
  std::vector<std::string> problems;

  bool Passed() const {
    return problems.empty() && std::ranges::none_of(results, &CaseResult::FailsTheRun);
  }
};

}  // namespace tickwise::conformance
