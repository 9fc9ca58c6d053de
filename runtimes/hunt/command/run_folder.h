// The private folder of one run: the preload, the plan that it reads, and the log that it writes
// (preload/plan.cjs). `CommandRunner` and `Exec` make one for each run, on any thread.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "base/scratch_folder.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

class RunFolder {
 public:
  static absl::StatusOr<RunFolder> Create(const RunRequest& request);

  // What makes a Node load the preload.
  std::string NodeOptions() const;

  // After the run: a clause, unless some Node loaded the preload.
  std::optional<std::string> WhyNotSteered() const;

  uintmax_t LogSize() const;
  std::string ReadLog() const;

 private:
  explicit RunFolder(base::ScratchFolder folder) : folder_(std::move(folder)) {}

  base::ScratchFolder folder_;
};

}  // namespace tickwise::hunt
