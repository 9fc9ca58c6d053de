#include "runtimes/hunt/command/exec.h"

#include <utility>

#include "base/status_macros.h"
#include "runtimes/hunt/command/run_folder.h"
#include "runtimes/hunt/command/run_log.h"

namespace tickwise::hunt {

absl::StatusOr<Execution> Exec(const std::vector<std::string>& command, const Delays& delays,
                               std::function<bool()> interrupted) {
  runtimes::ClockedRunOptions options = {.argv = command};
  options.streams = runtimes::ClockedRunOptions::Streams::kPassedThrough;
  options.interrupted = std::move(interrupted);
  Execution execution = {.run = {}, .missed = delays};
  if (delays.empty()) {
    ASSIGN_OR_RETURN(execution.run, runtimes::RunOnClock(options));
    return execution;
  }

  RunRequest request;
  request.delays = delays;
  ASSIGN_OR_RETURN(const RunFolder folder, RunFolder::Create(request));
  options.node_options = folder.NodeOptions();
  ASSIGN_OR_RETURN(execution.run, runtimes::RunOnClock(options));
  if (auto why = folder.WhyNotSteered(); why && execution.run.nodes > 0) {
    execution.run.nodes = 0;
    execution.run.why_no_node = *std::move(why);
  }
  const RunRecord record = ReadRunLog(folder.ReadLog(), {});
  for (const PointId& id : record.reached) execution.missed.erase(id);
  return execution;
}

}  // namespace tickwise::hunt
