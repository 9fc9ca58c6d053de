#include "conformance/runner/baseline.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickwise::conformance {
namespace {

// A testee's name, and its profile.
using Column = std::pair<std::string, std::string>;

std::set<Column> ColumnsOf(const Report& report) {
  std::set<Column> columns;
  for (const CaseResult& result : report.results) columns.emplace(result.testee, result.profile);
  return columns;
}

std::string_view ProductOf(std::string_view testee) { return testee.substr(0, testee.find(' ')); }

std::optional<Column> CounterpartOf(const Column& own, const std::set<Column>& earlier) {
  if (earlier.contains(own)) return own;
  std::vector<Column> versions;
  for (const Column& other : earlier) {
    if (other.second == own.second && ProductOf(other.first) == ProductOf(own.first)) {
      versions.push_back(other);
    }
  }
  if (versions.size() == 1) return versions.front();
  return earlier.size() == 1 ? std::optional(*earlier.begin()) : std::nullopt;
}

}  // namespace

absl::Status CompareWithBaseline(const Report& baseline, Report& report) {
  const std::set<Column> earlier = ColumnsOf(baseline);
  std::map<std::pair<Column, std::string>, const CaseResult*> before;
  for (const CaseResult& result : baseline.results) {
    before[{{result.testee, result.profile}, result.name}] = &result;
  }
  bool any_compared = report.results.empty();
  for (CaseResult& result : report.results) {
    const std::optional<Column> counterpart =
        CounterpartOf({result.testee, result.profile}, earlier);
    any_compared |= counterpart.has_value();
    const auto found = counterpart ? before.find({*counterpart, result.name}) : before.end();
    if (found == before.end()) {
      result.change = Change{};
      continue;
    }
    result.change = Change{found->second->finding.status};
    result.known_failing |= result.WentWrong() && found->second->WentWrong();
  }
  report.has_baseline = true;
  if (any_compared) return absl::OkStatus();
  return absl::InvalidArgumentError("the baseline has no results for " +
                                    report.results.front().Column());
}

}  // namespace tickwise::conformance
