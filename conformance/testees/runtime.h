// Writes a case to a scratch folder and runs it on a real runtime, as a process or in Chromium.
// RuntimeTestee and the recorder call it on the runner's threads.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/scratch_folder.h"
#include "conformance/programs/program_printer.h"
#include "conformance/table/table.h"
#include "runtimes/runtime_info.h"

namespace tickwise::runtimes {
class Chromium;
}  // namespace tickwise::runtimes

namespace tickwise::conformance {

// A case as files that a real runtime can run.
struct StagedCase {
  static absl::StatusOr<StagedCase> Create(const Case& entry, const std::string& profile);

  // The text of the first caveat of that kind.
  std::optional<std::string> FindCaveat(Caveat::Kind kind) const;

  base::ScratchFolder folder;
  std::string path;
  std::string source;
  std::vector<Caveat> caveats;
  // Unless the case is a program.
  std::optional<v1::Script> script;
};

struct RuntimeRun {
  Order order;
  // The first lines of standard error.
  std::string complaint;
};

// A command that runs scripts.
struct Runtime {
  // "Bun 1.3.11", or the command if it does not say.
  std::string Name() const;

  // A crash, a time-out and a flood of output are errors, and an interruption is CANCELLED.
  absl::StatusOr<RuntimeRun> Run(const StagedCase& staged, int number) const;

  // For Node only: runs it under the clock readings and polls of `witness`.
  absl::StatusOr<RuntimeRun> Replay(const StagedCase& staged, const std::string& witness) const;

  // A line of shell, to which the script's path is added.
  std::string command;
  runtimes::RuntimeInfo info;
  // If set, scripts run in its pages instead.
  std::shared_ptr<runtimes::Chromium> browser;
  // Of each case.
  int runs = 5;
  // For Node only: each run stalls at random, with the run's number as a seed.
  bool erratic = false;
  // Of each run.
  absl::Duration timeout = absl::Seconds(10);
  std::function<bool()> interrupted = [] { return false; };
};

}  // namespace tickwise::conformance
