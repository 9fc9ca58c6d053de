// The results of a script's tests in one run, and the native functions of the test runners in
// lib/node/testing. The results stay out of the script's heap, so that runs which differ only in
// them can meet. NodeGuest owns the log, and all of this is used on the script's thread.
#pragma once

#include <quickjs/quickjs.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/loop/run_result.h"

namespace tickwise::engine {

struct TestLog {
  // Sets the runner, the tests, and the exit code that the runner makes of them.
  void WriteTo(RunResult& result) const;

  // Mocha's `--timeout`, if Mocha runs the script.
  std::optional<Millis> mocha_timeout;
  TestRunner runner = TestRunner::kNone;
  // In the order of declaring, and the indices of those that have ended.
  std::vector<TestResult> tests;
  std::vector<size_t> ended;
  // When the test or hook began that Mocha is timing.
  std::optional<Time> stopwatch;
  // The sequence number of the event in which the latest test or hook began.
  uint64_t latest_start = 0;
};

void BindTestLog(JSContext* context, JSValue binding);

}  // namespace tickwise::engine
