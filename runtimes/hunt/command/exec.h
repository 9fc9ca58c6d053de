// Runs the user's command once on the virtual clock, with our own streams and terminal.
// `tickwise exec` calls it, and it returns when the command has ended.

#pragma once

#include <functional>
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

// With no delays, nothing is loaded into the command's JavaScript.
absl::StatusOr<Execution> Exec(const std::vector<std::string>& command, const Delays& delays,
                               std::function<bool()> interrupted);

}  // namespace tickwise::hunt
