// The counts and groupings of a report that its formats share. The report writers call it on the
// main thread, after the run.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/runner/report.h"

namespace tickwise::conformance {

struct Tally {
  void Add(const CaseResult& result);
  int judged() const { return pass + fail + error; }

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

// For each topic of which some case was judged, a tally for each column.
std::map<std::string, std::vector<Tally>> TalliesByTopic(
    const std::vector<std::span<const CaseResult>>& columns);

// "3 passed, 1 failed, 0 errors, 2 skipped".
std::string TallyWords(const Tally& tally);

struct MissingName {
  std::string name;
  int cases = 0;
  // Those of them that lack nothing else.
  int alone = 0;
};

// The costliest first.
std::vector<MissingName> MissingNames(std::span<const CaseResult> column);

// Whether a report spells the result out: it is wrong or suspicious or, with a baseline, changed.
bool IsListed(const CaseResult& result);

// "Against the baseline: 1 newly wrong, 2 fixed, 0 other changes."
std::string ChangeSummary(const Report& report);

// "fail", "known fail", "pass (was fail)".
std::string StatusWords(const CaseResult& result);

// "pass", "fail", "error", "skip".
std::string_view StatusName(CaseStatus status);

// The rule, the message, the details and the script, as printable lines that start with `indent`.
std::string Explanation(const CaseResult& result, std::string_view indent);

}  // namespace tickwise::conformance
