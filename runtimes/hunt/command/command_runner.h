// Really runs the user's command for the search, in the working folder: on the virtual clock, with
// the preload in every Node. The search calls it on several threads at once.

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

class CommandRunner final : public Runner {
 public:
  explicit CommandRunner(std::vector<std::string> command) : command_(std::move(command)) {}

  absl::StatusOr<RunRecord> Run(const RunRequest& request) override;

 private:
  const std::vector<std::string> command_;
};

}  // namespace tickwise::hunt
