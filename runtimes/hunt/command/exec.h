// Runs the user's command once on the virtual clock, with our own streams and terminal.
// `tickwise exec` calls it, and it returns when the command has ended.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtimes/clock/clocked_run.h"
#include "runtimes/hunt/point.h"

namespace tickwise::hunt {

struct Execution {
  runtimes::ClockedRun run;
  // Those of the delays whose points the command never came to.
  Delays missed;
};

// Without `delays`, nothing is loaded into the command's JavaScript. With an empty set, the run is
// like a survey, in which file operations end in the order of their calls.
absl::StatusOr<Execution> Exec(const std::vector<std::string>& command,
                               const std::optional<Delays>& delays,
                               std::function<bool()> interrupted);

// As a shell reports it, and for a hang as `timeout` does.
int ExitCodeOf(const runtimes::ClockedRun& run);

}  // namespace tickwise::hunt
