#include "service/workers/worker.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "base/spawn.h"
#include "service/workers/protocol.h"
#include "service/workers/worker_main.h"

namespace tickwise::service {
namespace {

constexpr size_t kMaxReplyBytes = 64 << 20;

absl::Status CannotStart(const absl::Status& cause) {
  return absl::UnavailableError(
      absl::StrCat("cannot start a worker process for the script: ", cause.message()));
}

// The server's environment may hold secrets, so a worker gets only what it needs to start.
std::vector<std::string> WorkerEnvironment() {
  std::vector<std::string> environment = {"TZ=UTC0"};
  for (const char* name : {"LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name))
      environment.push_back(absl::StrCat(name, "=", value));
  }
  return environment;
}

absl::StatusOr<pid_t> SpawnSelf(int socket, int lifeline, uint64_t memory_bytes) {
  // In a group of its own, Ctrl-C reaches only the server, which may want to finish its calls. In
  // our session, so that if we die while it is paused and not yet tied to us, the kernel ends it.
  return base::Spawn({.program = "/proc/self/exe",
                      .arguments = {std::string(kWorkerName), absl::StrCat(memory_bytes)},
                      .environment = WorkerEnvironment(),
                      .redirections = {{kWorkerSocket, socket}, {kWorkerLifeline, lifeline}},
                      .leads = base::SpawnRequest::Leads::kProcessGroup},
                     "posix_spawn");
}

// The child sets up for itself what SpawnSelf has the kernel do.
absl::StatusOr<pid_t> Fork(int socket, int lifeline, uint64_t memory_bytes) {
  const pid_t pid = fork();
  if (pid < 0) return absl::ErrnoToStatus(errno, "fork");
  if (pid > 0) return pid;
  dup2(socket, kWorkerSocket);
  dup2(lifeline, kWorkerLifeline);
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::vector<std::string> environment = WorkerEnvironment();
  std::vector<char*> pointers = base::NullTerminated(environment);
  environ = pointers.data();
  tzset();
  WorkerMain(memory_bytes);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(Origin origin, uint64_t memory_bytes) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return CannotStart(absl::ErrnoToStatus(errno, "socketpair"));
  }
  Descriptor socket(ends[0]);
  std::optional<Descriptor> their_socket(ends[1]);
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return CannotStart(absl::ErrnoToStatus(errno, "pipe"));
  const Descriptor their_lifeline(ends[0]);
  Descriptor lifeline(ends[1]);

  const auto begin = origin == Origin::kForked ? Fork : SpawnSelf;
  const absl::StatusOr<pid_t> pid = begin(their_socket->get(), their_lifeline.get(), memory_bytes);
  if (!pid.ok()) return CannotStart(pid.status());
  // Otherwise we would not see the socket close if the worker died.
  their_socket.reset();
  return absl::WrapUnique(new Worker(*pid, std::move(socket), std::move(lifeline), memory_bytes));
}

absl::Status Worker::AwaitReady(bool allow_unconfined, MessageSocket::KeepWaiting keep_waiting) {
  if (ready_) return absl::OkStatus();
  workers::Reply greeting;
  const MessageSocket::Outcome outcome = socket_.Receive(greeting, keep_waiting);
  if (outcome == MessageSocket::Outcome::kGaveUp) {
    return absl::CancelledError("the call ended before its worker process had started");
  }
  if (outcome != MessageSocket::Outcome::kDone) return CannotStart(absl::UnknownError("it died"));
  const absl::Status confined = ToStatus(greeting.end());
  if (!confined.ok() && !absl::IsUnimplemented(confined)) return CannotStart(confined);
  if (!confined.ok() && !allow_unconfined) {
    return absl::UnavailableError(absl::StrCat(
        "scripts run in a process that seccomp confines, and this kernel, container or emulator "
        "has no seccomp filters (",
        confined.message(),
        "). Allow the system call seccomp or, if you trust the scripts, set "
        "TICKWISE_ALLOW_UNCONFINED=1 where they run"));
  }
  ready_ = true;
  return absl::OkStatus();
}

Worker::Worker(pid_t pid, Descriptor socket, Descriptor lifeline, uint64_t memory_bytes)
    : pid_(pid),
      socket_(std::move(socket), kMaxReplyBytes),
      lifeline_(std::move(lifeline)),
      memory_bytes_(memory_bytes),
      memory_(absl::StrCat(pid)) {}

bool Worker::IsUsable() const {
  if (ready_) return socket_.IsOpenAndIdle();
  // Its greeting may be waiting in the socket.
  siginfo_t ended{};
  return waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;
}

// Each of these fails only if the process is dead, which its socket tells.
void Worker::AllowCpu(absl::Duration time) const {
  clockid_t clock = 0;
  timespec used{};
  rlimit limit{};
  if (clock_getcpuclockid(pid_, &clock) != 0 || clock_gettime(clock, &used) != 0 ||
      prlimit(pid_, RLIMIT_CPU, nullptr, &limit) != 0) {
    return;
  }
  // The kernel counts whole seconds, and the watching thread should come first.
  const int64_t seconds = absl::ToInt64Seconds(absl::DurationFromTimespec(used) + time) + 2;
  limit.rlim_cur = std::min<rlim_t>(std::max<int64_t>(seconds, 1), limit.rlim_max);
  prlimit(pid_, RLIMIT_CPU, &limit, nullptr);
}

void Worker::SayTimeIsUp() const {
  if (!wait_status_) kill(pid_, SIGXCPU);
}

int Worker::Kill() {
  if (!wait_status_) {
    kill(pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    wait_status_ = status;
  }
  return *wait_status_;
}

}  // namespace tickwise::service
