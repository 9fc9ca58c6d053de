// The counts and groupings of a report that its formats share. The report writers call it on the
// main thread, after the run.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/runner/report.h"

namespace tickwise::conformance {

struct Tally {
  void Add(const CaseResult& result);

  int pass = 0;
  int fail = 0;
  int error = 0;
  int skip = 0;
  // Among the above.
  int known_failing = 0;
  int suspicious = 0;
};

Tally TallyOf(std::span<const CaseResult> results);

// The results of each testee.
std::vector<std::span<const CaseResult>> Columns(const Report& report);

// "pass", "fail", "error", "skip".
std::string_view StatusName(CaseStatus status);

// The rule, the message, the details and the script, as printable lines that start with `indent`.
std::string Explanation(const CaseResult& result, std::string_view indent);

}  // namespace tickwise::conformance
