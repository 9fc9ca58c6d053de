// Runs conformance cases on testees, on several threads. `tickwise conform` calls it on the main
// thread, and it returns when all the work has ended.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conformance/runner/report.h"
#include "conformance/table/table.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

struct RunnerOptions {
  int jobs = 1;
  // Once it is true, no more work starts.
  std::function<bool()> interrupted = [] { return false; };
  // Called from one thread at a time.
  std::function<void(size_t done, size_t total)> on_progress = [](size_t, size_t) {};
};

// Calls `work` once for each index below `count`, on up to `options.jobs` threads.
void RunInParallel(size_t count, const RunnerOptions& options,
                   const std::function<void(size_t)>& work);

// Each case on each testee. A case that an interruption kept from its verdict is skipped.
Report RunCases(const std::vector<Case>& cases, const std::vector<std::unique_ptr<Testee>>& testees,
                const RunnerOptions& options);

// For --require-all.
void FailCasesWithMissingNames(Report& report);

// A sentence, unless some case was not skipped.
std::optional<std::string> WhyNothingWasJudged(const Report& report);

}  // namespace tickwise::conformance
