#include "runtimes/hunt/survey.h"

#include <algorithm>

namespace tickwise::hunt {

void Survey::Add(const RunRecord& record) {
  ++runs_;
  for (const auto& [test, result] : record.results) {
    if (!IsBroken(test)) tests_[test] = result;
    if (!test.IsCommand()) test_files_.insert(test.file);
  }
  const bool has_runner = !test_files_.empty();
  for (const Point& passed : record.points) {
    const auto [entry, is_new] = points_.try_emplace(passed.id, passed);
    if (!is_new) continue;
    Point& point = entry->second;
    if (!has_runner) point.owner = {};
    by_owner_[point.owner].push_back(&point);
  }
  for (const std::string& thing : record.held) {
    if (!held_.insert(thing).second) shared_.insert(thing);
  }
  span_.real = std::max(span_.real, record.span.real);
  span_.on_clock = std::max(span_.on_clock, record.span.on_clock);
  cpu_ = std::min(cpu_, record.cpu);
}

bool Survey::IsBroken(const TestKey& test) const {
  const auto found = tests_.find(test);
  return found != tests_.end() && found->second.failed;
}

std::optional<TestResult> Survey::Judge(const RunRecord& record, const TestKey& test,
                                        int stall_ms) const {
  const auto usual = tests_.find(test);
  const auto found = record.results.find(test);
  if (found == record.results.end()) {
    // Suites and files are mentioned only when they fail.
    return usual == tests_.end() ? std::optional(TestResult()) : std::nullopt;
  }
  TestResult result = found->second;
  constexpr double kSlackMs = 100;
  if (result.timed_out && usual != tests_.end() &&
      result.ms > 2 * (usual->second.ms + stall_ms) + kSlackMs) {
    result.timed_out = false;
    result.hangs = true;
  }
  return result;
}

}  // namespace tickwise::hunt
