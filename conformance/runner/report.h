// The outcome of a conformance run: a result for each case on each testee. Plain data, which the
// runner fills in and the report writers read once its threads have ended.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

// The message of a case that was skipped for that reason.
inline constexpr const char* kInterrupted = "interrupted";

// How a result stands to a baseline.
struct Change {
  // Nothing if the baseline lacks the case.
  std::optional<CaseStatus> before;
};

// One case on one testee.
struct CaseResult {
  std::string name;
  std::string topic;
  std::string rule;
  std::string location;
  std::string testee;
  std::string profile;
  Finding finding;
  // It went wrong, and the known-failing list or the baseline says so.
  bool known_failing = false;
  absl::Duration elapsed;
  // The case as JavaScript, if it went wrong and the finding has no script.
  std::string source;
  // Only with a baseline.
  std::optional<Change> change;

  bool WentWrong() const {
    return finding.status == CaseStatus::kFail || finding.status == CaseStatus::kError;
  }
  bool FailsTheRun() const { return WentWrong() && !known_failing; }
  bool Changed() const { return change && change->before != finding.status; }
  // "Bun 1.3.11 as node24".
  std::string Column() const { return testee + " as " + profile; }
};

// One shard of one testee's run. It lets a merge tell what is missing.
struct Part {
  std::string testee;
  std::string profile;
  // A digest of the selected names, before they were dealt to shards.
  std::string selection;
  // From 1.
  int shard = 1;
  int shards = 1;

  std::string Column() const { return testee + " as " + profile; }
};

struct Report {
  // Testee by testee.
  std::vector<CaseResult> results;
  // What fails the run apart from its cases, such as an interruption.
  std::vector<std::string> problems;
  std::vector<Part> parts;
  bool has_baseline = false;

  bool Passed() const {
    return problems.empty() && std::ranges::none_of(results, &CaseResult::FailsTheRun);
  }
};

}  // namespace tickwise::conformance
