// What runs with no delay showed of a command: its tests, its points, and what a run costs. The
// search takes it first, and then only reads it, all on one thread.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "runtimes/hunt/point.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

class Survey {
 public:
  // A second run shows which ports and files are the same every time. If there are none, it is
  // left out where it would be dear.
  bool WantsRun() const { return runs_ == 0 || (runs_ == 1 && (IsCheap() || !held_.empty())); }
  bool IsCheap() const { return cpu_ < absl::Milliseconds(400); }
  // Takes in one more run, which ran beside no other.
  void Add(const RunRecord& record);

  int runs() const { return runs_; }
  // A test that failed in any run is here with that failure.
  const std::map<TestKey, TestResult>& tests() const { return tests_; }
  bool IsBroken(const TestKey& test) const;
  const std::set<std::string>& test_files() const { return test_files_; }
  bool IsTestFile(const std::string& file) const { return test_files_.contains(file); }

  const Point& point(const PointId& id) const { return points_.at(id); }
  // Each owner's points, in the order of a run.
  const std::map<TestKey, std::vector<const Point*>>& points_by_owner() const { return by_owner_; }

  // The ports and files that two runs both held.
  const std::set<std::string>& shared() const { return shared_; }
  // Of the slowest run.
  Span span() const { return span_; }
  // Of the cheapest run, since the first one fills caches.
  absl::Duration cpu() const { return cpu_; }

  // How `test` fared in a run with `stall_ms` of delays, or nothing if it did not run. A time-out
  // that the delays cannot account for is a hang: the test waited for something that never came.
  std::optional<TestResult> Judge(const RunRecord& record, const TestKey& test, int stall_ms) const;

 private:
  int runs_ = 0;
  std::map<TestKey, TestResult> tests_;
  std::set<std::string> test_files_;
  std::map<PointId, Point> points_;
  std::map<TestKey, std::vector<const Point*>> by_owner_;
  std::set<std::string> held_;
  std::set<std::string> shared_;
  Span span_;
  absl::Duration cpu_ = absl::InfiniteDuration();
};

}  // namespace tickwise::hunt
