// Runs a staged case on a real runtime, as a process or in Chromium, and knows what that runtime
// lacks. RuntimeTestee and the recorder call it on the runner's threads.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/subprocess.h"
#include "conformance/needs/probe.h"
#include "conformance/table/table.h"
#include "conformance/testees/staged_case.h"
#include "runtimes/runtime_info.h"

namespace tickwise::runtimes {
class Chromium;
}  // namespace tickwise::runtimes

namespace tickwise::conformance {

struct RuntimeRun {
  Order order;
  // The first lines of standard error.
  std::string complaint;
  // Of a run with delays: "if 200 ms pass before ...".
  std::string condition;
};

// Fails as Runtime::Run does.
absl::StatusOr<RuntimeRun> InterpretRun(base::SubprocessResult process, const StagedCase& staged);

// A command that runs scripts.
struct Runtime {
  // Fills in `lacks` and `dialect`, for all the cases at once.
  absl::Status Probe(const std::vector<Case>& cases, const std::string& profile);
  // The names that the script needs and this runtime lacks.
  std::set<std::string> MissingFor(const Case& entry, const CaseScript& script) const;

  // A crash, a time-out and a flood of output are errors, and an interruption is CANCELLED.
  absl::StatusOr<RuntimeRun> Run(const StagedCase& staged, int number) const;

  // For Node only: runs it under the clock readings and polls of `witness`.
  absl::StatusOr<RuntimeRun> Replay(const StagedCase& staged, const std::string& witness) const;

  // A line of shell, to which the script's path is added.
  std::string command;
  // "Bun 1.3.11", or the command if it does not say.
  std::string name;
  runtimes::RuntimeInfo info;
  Lacks lacks;
  Dialect dialect;
  // If set, scripts run in its pages instead.
  std::shared_ptr<runtimes::Chromium> browser;
  // Of each case.
  int runs = 5;
  // For Node only: each run stalls at random, with the run's number as a seed. That would hold
  // up the threads and children of an unmodelled case, which has Schedules instead.
  bool erratic = false;
  // Of each run.
  absl::Duration timeout = absl::Seconds(10);
  std::function<bool()> interrupted = [] { return false; };
};

}  // namespace tickwise::conformance
