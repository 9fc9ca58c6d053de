// A suite that exists only as rules, for the tests of the search: each test has some points, and a
// function of the run that says whether it fails. The search may call it on several threads.

#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

class FakeRunner final : public Runner {
 public:
  // One run, as a test's rule sees it.
  struct View {
    const RunRequest& request;
    // The tests that have run before this one.
    const RunRecord& so_far;
    int test;
    // From 0.
    int run;

    // The delay at one of the test's points, or at one of another's.
    int operator[](int point) const { return At(test, point); }
    int At(int of_test, int point) const {
      const auto found = request.delays.find(IdOf(of_test, point));
      return found == request.delays.end() ? 0 : found->second;
    }
  };

  struct FakeTest {
    // With an empty name, its points are the file's own, and it has no result.
    TestKey key;
    int points = 4;
    std::function<bool(const View&)> fails = [](const View&) { return false; };
    // The runner's time-out, where the test itself takes 100 ms.
    int timeout_ms = 2000;
    // It fails by waiting for that time-out.
    bool waits = false;
  };

  static PointId IdOf(int test, int point) { return absl::StrFormat("%05d%05d", test, point); }

  explicit FakeRunner(std::vector<FakeTest> tests) : tests_(std::move(tests)) {}

  absl::StatusOr<RunRecord> Run(const RunRequest& request) override {
    absl::MutexLock lock(mutex_);
    RunRecord record;
    record.cpu = cpu;
    record.stopped = request.stop();
    if (request.survey) record.held = held;
    int failures = 0;
    for (int test = 0; test < static_cast<int>(tests_.size()); ++test) {
      const TestKey& key = tests_[test].key;
      if (!request.files.empty() && !request.files.contains(key.file)) continue;
      TestResult result =
          RunTest({request, record, test, static_cast<int>(requests.size())}, record);
      if (result.failed) result.order = failures++;
      if (!key.name.empty() || key.IsCommand()) record.results[key] = result;
      if (result.failed && bail) break;
    }
    requests.push_back(request);
    return record;
  }

  absl::Duration cpu = absl::Milliseconds(100);
  std::set<std::string> held;
  // The run ends at its first failure.
  bool bail = false;
  std::vector<RunRequest> requests;

 private:
  TestResult RunTest(const View& view, RunRecord& record) const {
    const FakeTest& test = tests_[view.test];
    TestResult result;
    result.ms = 100;
    for (int point = 0; point < test.points; ++point) {
      const PointId id = IdOf(view.test, point);
      result.ms += view[point];
      if (view[point] > 0) record.reached.insert(id);
      if (!view.request.survey) continue;
      record.points.push_back({.id = id,
                               .owner = test.key,
                               .type = "Timeout",
                               .file = "src.js",
                               .line = point,
                               .call = 1});
    }
    result.failed = test.fails(view);
    if (result.failed && test.waits) result.ms = test.timeout_ms;
    result.timed_out = result.ms >= test.timeout_ms && (test.waits || !result.failed);
    result.failed |= result.timed_out;
    if (result.failed) result.message = absl::StrCat(test.key.name, " failed");
    return result;
  }

  const std::vector<FakeTest> tests_;
  absl::Mutex mutex_;
};

}  // namespace tickwise::hunt
