#include "tests/soak/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/process_memory.h"
#include "base/spawn.h"

namespace tickwise::tests {
namespace {

constexpr int kSignalledExitCode = 128;

struct ProcessState {
  char state = 'X';
  pid_t parent = 0;
};

ProcessState StateOf(pid_t pid) {
  std::string line;
  std::ifstream file(absl::StrCat("/proc/", pid, "/stat"));
  std::getline(file, line);
  // The name before it may hold anything.
  ProcessState process;
  std::istringstream(line.substr(line.rfind(')') + 1)) >> process.state >> process.parent;
  return process;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> argv) {
  const std::vector<char*> words = base::NullTerminated(argv);
  std::array<int, 2> ends{};
  PCHECK(pipe2(ends.data(), O_CLOEXEC) == 0);
  // Not fork(), whose handlers would make gRPC stop its threads.
  pid_ = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
  PCHECK(pid_ >= 0);
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execv(words[0], words.data());
    _exit(1);
  }
  close(ends[1]);
  pipe_ = fdopen(ends[0], "r");
}

ChildProcess::~ChildProcess() {
  if (pid_ != 0) {
    Signal(SIGKILL);
    Wait();
  }
  std::fclose(pipe_);
}

std::optional<std::string> ChildProcess::AwaitLine(const std::string& prefix) {
  std::array<char, 4096> buffer{};
  while (std::fgets(buffer.data(), buffer.size(), pipe_) != nullptr) {
    output_ += buffer.data();
    std::string_view line = absl::StripSuffix(buffer.data(), "\n");
    if (absl::ConsumePrefix(&line, prefix)) return std::string(line);
  }
  return std::nullopt;
}

void ChildProcess::Signal(int signal) const {
  CHECK_GT(pid_, 0);
  kill(pid_, signal);
}

int ChildProcess::Wait() {
  while (AwaitLine("")) continue;
  int status = 0;
  PCHECK(waitpid(std::exchange(pid_, 0), &status, 0) > 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalledExitCode + WTERMSIG(status);
}

std::vector<pid_t> ChildProcess::Children() const {
  CHECK_GT(pid_, 0);
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t pid = 0;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &pid)) continue;
    if (StateOf(pid).parent == pid_ && IsRunning(pid)) children.push_back(pid);
  }
  return children;
}

uint64_t ResidentBytesOf(pid_t pid) {
  return base::ProcessMemory(absl::StrCat(pid)).ResidentBytes();
}

bool IsRunning(pid_t pid) {
  const char state = StateOf(pid).state;
  return state != 'X' && state != 'Z';
}

}  // namespace tickwise::tests
