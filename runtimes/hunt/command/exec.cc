#include "runtimes/hunt/command/exec.h"

#include <utility>

#include "base/status_macros.h"
#include "runtimes/hunt/command/run_folder.h"
#include "runtimes/hunt/command/run_log.h"

namespace tickwise::hunt {

absl::StatusOr<Execution> Exec(const std::vector<std::string>& command,
                               const std::optional<Delays>& delays,
                               std::function<bool()> interrupted) {
  runtimes::ClockedRunOptions options = {.argv = command};
  options.streams = runtimes::ClockedRunOptions::Streams::kPassedThrough;
  options.interrupted = std::move(interrupted);
  Execution execution = {.run = {}, .missed = delays.value_or(Delays())};
  if (!delays) {
    ASSIGN_OR_RETURN(execution.run, runtimes::RunOnClock(options));
    return execution;
  }

  RunRequest request;
  request.delays = *delays;
  request.survey = delays->empty();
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

int ExitCodeOf(const runtimes::ClockedRun& run) {
  constexpr int kExitHung = 124;
  if (run.end == runtimes::ClockedRun::End::kExited) return run.exit_code;
  return run.end == runtimes::ClockedRun::End::kSignaled ? 128 + run.signal : kExitHung;
}

}  // namespace tickwise::hunt
