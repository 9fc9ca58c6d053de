#include "base/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/spawn.h"
#include "base/status_macros.h"

namespace tickwise::base {
namespace {

using End = SubprocessResult::End;

class Pipe {
 public:
  Pipe() { ok_ = pipe2(ends_.data(), O_CLOEXEC) == 0; }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    CloseReadEnd();
    CloseWriteEnd();
  }

  bool ok() const { return ok_; }
  // Negative once closed, which makes poll() ignore it.
  int read_end() const { return ends_[0]; }
  int write_end() const { return ends_[1]; }
  void CloseReadEnd() { Close(ends_[0]); }
  void CloseWriteEnd() { Close(ends_[1]); }

  void ReadInto(std::string& text) {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = read(read_end(), buffer.data(), buffer.size());
    if (size > 0) {
      text.append(buffer.data(), size);
    } else if (size == 0 || errno != EINTR) {
      CloseReadEnd();
    }
  }

 private:
  static void Close(int& fd) {
    if (fd >= 0) close(fd);
    fd = -1;
  }

  std::array<int, 2> ends_ = {-1, -1};
  bool ok_ = false;
};

std::vector<std::string> Environment(const std::map<std::string, std::string>& overrides) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!overrides.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : overrides) {
    if (!value.empty()) entries.push_back(absl::StrCat(name, "=", value));
  }
  return entries;
}

absl::StatusOr<pid_t> Start(const SubprocessOptions& options, const Pipe& out, const Pipe& err) {
  return Spawn({.arguments = options.argv,
                .environment = Environment(options.env),
                .redirections = {{STDIN_FILENO, SpawnRequest::kNullDevice},
                                 {STDOUT_FILENO, out.write_end()},
                                 {STDERR_FILENO, err.write_end()}},
                .leads = SpawnRequest::Leads::kProcessGroup},
               absl::StrCat("cannot run ", options.argv[0]));
}

// Leaves the child unreaped, so that its id still names its group and nobody else's.
bool HasEnded(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

// Reads until the child has ended and the pipes are empty, or returns why it gave up.
std::optional<End> Collect(const SubprocessOptions& options, pid_t pid, Pipe& out, Pipe& err,
                           SubprocessResult& result) {
  const absl::Time deadline = absl::Now() + options.timeout;
  while (true) {
    const bool ended = HasEnded(pid);
    const bool open = out.read_end() >= 0 || err.read_end() >= 0;
    std::array<pollfd, 2> fds = {{{out.read_end(), POLLIN, 0}, {err.read_end(), POLLIN, 0}}};
    const int wait_ms = open ? 20 : 1;
    const int ready = poll(fds.data(), fds.size(), ended ? 0 : wait_ms);
    if (ready == 0 && ended) return std::nullopt;
    if (fds[0].revents != 0) out.ReadInto(result.out);
    if (fds[1].revents != 0) err.ReadInto(result.err);
    if (std::max(result.out.size(), result.err.size()) > options.max_output_bytes) {
      return End::kOutputLimit;
    }
    if (options.interrupted()) return End::kInterrupted;
    if (absl::Now() > deadline) return End::kTimedOut;
  }
}

}  // namespace

std::string SubprocessResult::DescribeEnd() const {
  switch (end) {
    case End::kExited:
      return absl::StrCat("exited with ", code);
    case End::kSignalled:
      return absl::StrCat("was ended by signal ", code, " (", strsignal(code), ")");
    case End::kTimedOut:
      return "timed out";
    case End::kOutputLimit:
      return "printed too much";
    case End::kInterrupted:
      break;
  }
  return "was interrupted";
}

absl::StatusOr<SubprocessResult> RunSubprocess(const SubprocessOptions& options) {
  if (options.argv.empty()) return absl::InvalidArgumentError("the command is empty");
  Pipe out;
  Pipe err;
  if (!out.ok() || !err.ok()) return absl::ErrnoToStatus(errno, "cannot make a pipe");
  ASSIGN_OR_RETURN(const pid_t pid, Start(options, out, err));
  out.CloseWriteEnd();
  err.CloseWriteEnd();

  SubprocessResult result;
  const std::optional<End> gave_up = Collect(options, pid, out, err, result);
  kill(-pid, SIGKILL);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  result.out.resize(std::min(result.out.size(), options.max_output_bytes));
  result.err.resize(std::min(result.err.size(), options.max_output_bytes));
  result.end = gave_up.value_or(WIFEXITED(status) ? End::kExited : End::kSignalled);
  result.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  return result;
}

std::vector<std::string> ShellCommand(std::string_view command, std::string_view argument) {
  return {"/bin/sh", "-c", absl::StrCat(absl::StripAsciiWhitespace(command), " \"$1\""), "sh",
          std::string(argument)};
}

std::vector<std::string> OutputLines(std::string_view output) {
  std::vector<std::string> lines;
  if (output.empty()) return lines;
  for (std::string_view line : absl::StrSplit(absl::StripSuffix(output, "\n"), '\n')) {
    lines.emplace_back(absl::StripSuffix(line, "\r"));
  }
  return lines;
}

}  // namespace tickwise::base
