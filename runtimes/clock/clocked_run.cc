#include "runtimes/clock/clocked_run.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/spawn.h"
#include "base/status_macros.h"
#include "runtimes/clock/run_files.h"
#include "runtimes/clock/run_streams.h"
#include "runtimes/clock/supervisor.h"

namespace tickwise::runtimes {
namespace {

using End = ClockedRun::End;
using shared_clock::Nanos;
using shared_clock::RealTime;
using shared_clock::RunFiles;
using shared_clock::RunStreams;
using shared_clock::SharedClock;
using shared_clock::Supervisor;

absl::Status PrepareClock(const ClockedRunOptions& options, SharedClock& clock) {
  struct stat space;
  if (stat("/proc/self/ns/pid", &space) != 0 || access("/proc/thread-self/children", R_OK) != 0) {
    return absl::FailedPreconditionError(
        "the clock needs /proc/PID/task/TID/children, which this system lacks");
  }
  clock.pid_namespace = space.st_ino;
  if (options.node_options.size() >= clock.node_options.size()) {
    return absl::InvalidArgumentError("the options for Node are too long");
  }
  options.node_options.copy(clock.node_options.data(), options.node_options.size());
  shared_clock::StartClock(clock);
  return absl::OkStatus();
}

std::vector<std::string> EnvironmentOf(const ClockedRunOptions& options, const RunFiles& files) {
  std::map<std::string, std::string> variables = options.env;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* const equals = std::strchr(*entry, '=')) {
      variables.try_emplace(std::string(*entry, equals - *entry), equals + 1);
    }
  }
  std::string& preload = variables["LD_PRELOAD"];
  absl::StrAppend(&preload, preload.empty() ? "" : ":",
                  (files.folder.path() / shared_clock::kLibraryFile).string());
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

absl::StatusOr<pid_t> StartKeeper(const ClockedRunOptions& options, const RunFiles& files,
                                  RunStreams& streams) {
  base::SpawnRequest request;
  ASSIGN_OR_RETURN(request.program, absl::StatusOr<std::string>(shared_clock::KeeperProgram()));
  request.arguments = {"tickwise-keeper", files.folder.path(),
                       options.working_folder.empty() ? "." : options.working_folder,
                       options.private_network ? "private" : "shared"};
  request.arguments.insert(request.arguments.end(), options.argv.begin(), options.argv.end());
  request.environment = EnvironmentOf(options, files);
  if (options.streams == ClockedRunOptions::Streams::kCaptured) {
    RETURN_IF_ERROR(streams.Capture(options.max_output_bytes, request));
  } else {
    streams.PassThrough(*files.clock);
  }
  return base::Spawn(std::move(request), "cannot start the clock");
}

// Leaves it unreaped, so that its id stays its own.
bool HasEnded(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Returns when the keeper has ended, or says why the run must.
std::optional<End> Supervise(const ClockedRunOptions& options, pid_t keeper, Supervisor& supervisor,
                             RunStreams& streams) {
  const Nanos start = RealTime(CLOCK_MONOTONIC);
  while (true) {
    const bool ended = HasEnded(keeper);
    // On a terminal, Ctrl-C may have ended the command too.
    if (options.interrupted()) return End::kInterrupted;
    if (ended) return std::nullopt;
    if (absl::FromChrono(RealTime(CLOCK_MONOTONIC) - start) > options.real_time_limit) {
      return End::kTimedOut;
    }
    const Nanos nap = supervisor.Step();
    if (!supervisor.hang().empty()) return End::kHung;
    streams.Read(nap);
  }
}

// Returns the CPU time of all that it has reaped.
absl::Duration EndKeeper(pid_t keeper) {
  kill(keeper, SIGTERM);
  kill(keeper, SIGCONT);
  rusage usage{};
  while (wait4(keeper, nullptr, 0, &usage) < 0 && errno == EINTR) continue;
  return absl::DurationFromTimeval(usage.ru_utime) + absl::DurationFromTimeval(usage.ru_stime);
}

absl::Status StartErrorOf(const ClockedRunOptions& options, const SharedClock& clock) {
  if (clock.start_error == 0) return absl::OkStatus();
  std::string context = absl::StrCat("cannot run ", options.argv[0]);
  if (clock.failed_step == SharedClock::Step::kNetwork) context += " in a private network";
  if (clock.failed_step == SharedClock::Step::kFolder) context += " in " + options.working_folder;
  return absl::ErrnoToStatus(clock.start_error, context);
}

std::string WhyNoNode(const ClockedRunOptions& options, const SharedClock& clock) {
  if (const bool only_keeper = clock.processes <= 1; only_keeper) {
    return absl::StrCat("`", options.argv[0],
                        "` did not load the clock: it is static, setuid or not linked to glibc");
  }
  return absl::StrCat("`", options.argv[0], "` started no Node, or only one that cannot load the ",
                      "clock: a static one, one for musl, or one in a container");
}

void ReadEnd(const SharedClock& clock, ClockedRun& run) {
  if (clock.command_ended && WIFEXITED(clock.wait_status)) {
    run.exit_code = WEXITSTATUS(clock.wait_status);
    return;
  }
  run.end = End::kSignaled;
  // Otherwise the keeper was told to end it.
  run.signal = clock.command_ended ? WTERMSIG(clock.wait_status) : SIGTERM;
}

}  // namespace

absl::StatusOr<ClockedRun> RunOnClock(const ClockedRunOptions& options) {
  if (options.argv.empty()) return absl::InvalidArgumentError("the command is empty");
  const Nanos real_start = RealTime(CLOCK_MONOTONIC);
  const Nanos cpu_start = RealTime(CLOCK_THREAD_CPUTIME_ID);
  ASSIGN_OR_RETURN(const RunFiles files, RunFiles::Create());
  SharedClock& clock = *files.clock;
  RETURN_IF_ERROR(PrepareClock(options, clock));
  RunStreams streams;
  ASSIGN_OR_RETURN(const pid_t keeper, StartKeeper(options, files, streams));

  const auto take_output = [&streams] { return streams.Read(Nanos(0)); };
  Supervisor supervisor(clock, keeper,
                        {.skipped = absl::ToChronoNanoseconds(options.virtual_time_limit),
                         .few_jumps = options.few_jumps,
                         .idle = absl::ToChronoNanoseconds(options.idle_limit)},
                        take_output);
  const std::optional<End> cut_short = Supervise(options, keeper, supervisor, streams);
  ClockedRun run;
  run.cpu_time = EndKeeper(keeper);
  // A pipe holds no more than one read takes, unless the command has enlarged it.
  for (int reads = 0; reads < 64 && take_output(); ++reads) continue;
  RETURN_IF_ERROR(StartErrorOf(options, clock));

  if (cut_short) {
    run.end = *cut_short;
    streams.RestoreTerminal();
  } else {
    ReadEnd(clock, run);
  }
  run.hang = supervisor.hang();
  run.out = std::move(streams.out());
  run.err = std::move(streams.err());
  run.nodes = clock.nodes;
  if (run.nodes == 0) run.why_no_node = WhyNoNode(options, clock);
  run.outside_parties = supervisor.outside_parties();
  run.virtual_time = absl::FromChrono(clock.Now() - clock.start);
  run.real_time = absl::FromChrono(RealTime(CLOCK_MONOTONIC) - real_start);
  run.cpu_time += absl::FromChrono(RealTime(CLOCK_THREAD_CPUTIME_ID) - cpu_start);
  return run;
}

bool CanHavePrivateNetwork() {
  static const bool can = [] {
    const absl::StatusOr<std::string>& program = shared_clock::KeeperProgram();
    if (!program.ok()) return false;
    base::SpawnRequest request;
    request.program = *program;
    request.arguments = {"tickwise-keeper"};
    const absl::StatusOr<pid_t> keeper = base::Spawn(std::move(request), "cannot start the clock");
    int status = -1;
    while (keeper.ok() && waitpid(*keeper, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
  }();
  return can;
}

}  // namespace tickwise::runtimes
