#include "runtimes/hunt/command/command_runner.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/subprocess.h"
#include "base/text.h"
#include "runtimes/clock/clocked_run.h"
#include "runtimes/hunt/command/exec.h"
#include "runtimes/hunt/command/run_folder.h"
#include "runtimes/hunt/command/run_log.h"

namespace tickwise::hunt {
namespace {

using runtimes::ClockedRun;

// Tells a run that computes for ever, which the clock cannot, by the silence of its log.
class Watchdog {
 public:
  Watchdog(const RunFolder& folder, const RunRequest& request)
      : folder_(folder), usual_(request.usual) {}

  bool Barks() {
    const absl::Time now = absl::Now();
    if (now - checked_ < absl::Milliseconds(250)) return barked_;
    checked_ = now;
    if (const uintmax_t size = folder_.LogSize(); std::exchange(size_, size) != size) heard_ = now;
    return barked_ = barked_ || now - heard_ > Patience();
  }

  bool barked() const { return barked_; }

  absl::Duration Patience() const {
    if (usual_) return absl::Seconds(15) + usual_->real * 10;
    // A build may come before the first test.
    return size_ == 0 ? absl::Minutes(5) : absl::Minutes(1);
  }

 private:
  const RunFolder& folder_;
  const std::optional<Span> usual_;
  absl::Time checked_ = absl::Now();
  absl::Time heard_ = checked_;
  uintmax_t size_ = 0;
  bool barked_ = false;
};

std::string WithCause(std::string_view end, std::string_view err, std::string_view out) {
  const std::string line = FailureLine(err, out);
  return line.empty() ? std::string(end) : absl::StrCat(line, " (", end, ")");
}

Ending EndingOf(const ClockedRun& run, const Watchdog& watchdog) {
  switch (run.end) {
    case ClockedRun::End::kExited:
      if (run.exit_code == 0) return {};
      return {.failed = true,
              .message = WithCause(absl::StrCat("exit code ", run.exit_code), run.err, run.out)};
    case ClockedRun::End::kSignaled:
      return {.failed = true,
              .message = WithCause(absl::StrCat("signal ", run.signal), run.err, run.out)};
    case ClockedRun::End::kHung:
      return {.failed = true, .hung = true, .message = run.hang};
    case ClockedRun::End::kTimedOut:
    case ClockedRun::End::kInterrupted:
      break;
  }
  return {.failed = true,
          .hung = true,
          .message = absl::StrCat("it made no progress for ",
                                  absl::ToInt64Seconds(watchdog.Patience()), " s")};
}

absl::Status CheckSteered(const ClockedRun& run, const RunFolder& folder) {
  const std::optional<std::string> why = run.nodes == 0 ? run.why_no_node : folder.WhyNotSteered();
  if (!why) return absl::OkStatus();
  const std::string line = run.exit_code == 0 ? "" : FailureLine(run.err, run.out);
  return absl::FailedPreconditionError(
      absl::StrCat("the command never started a Node that Tickwise can steer: ", *why,
                   line.empty() ? "" : "\nIt said: ", base::Printable(line)));
}

// A test that fails often leaves an interval or a server behind, so its run never ends. Most runs
// are given up on early, and one thorough run of each finding shows that this was right.
void LimitWaiting(const RunRequest& request, runtimes::ClockedRunOptions& options) {
  const absl::Duration expected =
      (request.usual->on_clock + absl::Milliseconds(TotalMs(request.delays))) * 2;
  if (request.thorough) {
    options.virtual_time_limit = expected + absl::Minutes(2);
    options.few_jumps = 2000;
    return;
  }
  // Each delay can make a test wait for its runner's time-out, which is seldom above 5 s.
  const int time_outs = 1 + static_cast<int>(std::min<size_t>(request.delays.size(), 20));
  options.virtual_time_limit = expected + absl::Seconds(6) * time_outs;
  options.few_jumps = 100;
  options.idle_limit = std::clamp(request.usual->real, absl::Milliseconds(300), options.idle_limit);
}

absl::StatusOr<RunRecord> RunSteered(const std::vector<std::string>& command,
                                     const RunRequest& request, const RunFolder& folder) {
  Watchdog watchdog(folder, request);
  runtimes::ClockedRunOptions options = {.argv = command, .node_options = folder.NodeOptions()};
  options.max_output_bytes = size_t{4} << 20;
  options.interrupted = [&] { return request.stop() || watchdog.Barks(); };
  if (request.usual) LimitWaiting(request, options);
  ASSIGN_OR_RETURN(const ClockedRun run, runtimes::RunOnClock(options));
  if (run.end == ClockedRun::End::kInterrupted && !watchdog.barked()) {
    RunRecord record;
    record.stopped = true;
    return record;
  }
  if (request.survey) RETURN_IF_ERROR(CheckSteered(run, folder));

  Ending ending = EndingOf(run, watchdog);
  ending.partial = !request.files.empty();
  RunRecord record = ReadRunLog(folder.ReadLog(), ending);
  record.outcome = {
      .out = run.out, .exit_code = ExitCodeOf(run), .error = "", .hangs = ending.hung};
  if (ending.hung) {
    record.outcome.error = ending.message;
  } else if (ending.failed) {
    record.outcome.error = FailureLine(run.err, run.out);
  }
  record.outside_parties = run.outside_parties;
  record.cpu = run.cpu_time;
  record.span.real = run.real_time;
  if (!ending.hung) record.span.on_clock = run.virtual_time;
  return record;
}

absl::StatusOr<RunRecord> RunPlainly(const std::vector<std::string>& command,
                                     const RunRequest& request, const RunFolder& folder) {
  using End = base::SubprocessResult::End;
  const char* own_options = std::getenv("NODE_OPTIONS");
  const Span usual = request.usual.value_or(Span());
  base::SubprocessOptions options;
  options.argv = command;
  options.env["NODE_OPTIONS"] =
      absl::StrCat(folder.NodeOptions(), " ", own_options ? own_options : "");
  options.timeout = absl::Seconds(5) + (usual.on_clock + usual.real) * 2;
  options.max_output_bytes = size_t{256} << 20;
  options.interrupted = request.stop;
  ASSIGN_OR_RETURN(const base::SubprocessResult run, base::RunSubprocess(options));

  RunRecord record =
      ReadRunLog(folder.ReadLog(), {.failed = run.end != End::kExited || run.code != 0,
                                    .hung = run.end == End::kTimedOut,
                                    .message = run.DescribeEnd(),
                                    .partial = !request.files.empty()});
  record.stopped = run.end == End::kInterrupted || run.end == End::kOutputLimit;
  return record;
}

}  // namespace

absl::StatusOr<RunRecord> CommandRunner::Run(const RunRequest& request) {
  if (request.stop()) {
    RunRecord record;
    record.stopped = true;
    return record;
  }
  ASSIGN_OR_RETURN(const RunFolder folder, RunFolder::Create(request));
  return request.plain ? RunPlainly(command_, request, folder)
                       : RunSteered(command_, request, folder);
}

}  // namespace tickwise::hunt
