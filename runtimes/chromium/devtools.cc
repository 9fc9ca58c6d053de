#include "runtimes/chromium/devtools.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/json.h"
#include "base/spawn.h"
#include "base/status_macros.h"
#include "google/protobuf/util/json_util.h"

namespace tickwise::runtimes {
namespace {

using google::protobuf::Value;

constexpr int kPollMillis = 50;
constexpr size_t kMostMessageBytes = 16 << 20;
// Where --remote-debugging-pipe reads and writes.
constexpr int kCommandDescriptor = 3;
constexpr int kReplyDescriptor = 4;

constexpr std::string_view kChromiumFlags =
    " --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-back-forward-cache --disable-extensions"
    " --disable-component-update --disable-sync --no-proxy-server --remote-debugging-pipe"
    " '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \"--user-data-dir=$1\"";

absl::Status BrowserEnded() { return absl::AbortedError("the browser ended, or did not start"); }

}  // namespace

const Value& Member(const Value& object, const char* name) {
  const auto& members = object.struct_value().fields();
  const auto found = members.find(name);
  return found == members.end() ? Value::default_instance() : found->second;
}

absl::StatusOr<std::unique_ptr<DevTools>> DevTools::Launch(const std::string& command,
                                                           const WaitLimit& limit) {
  ASSIGN_OR_RETURN(base::ScratchFolder profile, base::ScratchFolder::Create());
  std::unique_ptr<DevTools> tools(new DevTools(std::move(profile)));
  RETURN_IF_ERROR(tools->Spawn(command));
  ASSIGN_OR_RETURN(const auto tab,
                   tools->Call("Target.createTarget", R"({"url":"about:blank"})", limit));
  const std::string id = base::ToJson(Member(tab, "targetId").string_value());
  ASSIGN_OR_RETURN(const auto session,
                   tools->Call("Target.attachToTarget",
                               absl::StrCat(R"({"flatten":true,"targetId":)", id, "}"), limit));
  tools->session_ = Member(session, "sessionId").string_value();
  return tools;
}

absl::Status DevTools::Spawn(const std::string& command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a pipe to the browser");
  }
  socket_ = ends[0];
  // Chromium refuses to start as root with its sandbox.
  const std::string line = absl::StrCat("exec ", command, kChromiumFlags,
                                        geteuid() == 0 ? " --no-sandbox" : "", " about:blank");
  constexpr int kNull = base::SpawnRequest::kNullDevice;
  const absl::StatusOr<pid_t> process =
      base::Spawn({.arguments = {"/bin/sh", "-c", line, "/bin/sh", profile_.path().string()},
                   .redirections = {{STDIN_FILENO, kNull},
                                    {STDOUT_FILENO, kNull},
                                    {STDERR_FILENO, kNull},
                                    {kCommandDescriptor, ends[1]},
                                    {kReplyDescriptor, ends[1]}},
                   .leads = base::SpawnRequest::Leads::kProcessGroup},
                  "cannot start the browser");
  close(ends[1]);
  process_ = process.value_or(0);
  return process.status();
}

DevTools::~DevTools() {
  if (socket_ >= 0) close(socket_);
  if (process_ == 0) return;
  // It ends when its pipe closes, and only then removes its files outside the profile.
  const absl::Time deadline = absl::Now() + absl::Seconds(5);
  siginfo_t ended{};
  while (waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 &&
         absl::Now() < deadline) {
    absl::SleepFor(absl::Milliseconds(kPollMillis));
  }
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

absl::StatusOr<Value> DevTools::Call(std::string_view method, std::string_view parameters,
                                     const WaitLimit& limit) {
  std::string request = absl::StrCat(
      R"({"id":)", ++last_id_, R"(,"method":)", base::ToJson(method), R"(,"params":)", parameters,
      session_.empty() ? "" : R"(,"sessionId":)" + base::ToJson(session_), "}");
  request.push_back('\0');
  if (send(socket_, request.data(), request.size(), MSG_NOSIGNAL) != std::ssize(request)) {
    return BrowserEnded();
  }
  for (;;) {
    ASSIGN_OR_RETURN(const std::string text, Receive(limit));
    Value reply;
    RETURN_IF_ERROR(google::protobuf::util::JsonStringToMessage(text, &reply));
    if (Member(reply, "id").number_value() != last_id_) continue;
    const std::string& error = Member(Member(reply, "error"), "message").string_value();
    if (!error.empty()) return absl::FailedPreconditionError(absl::StrCat(method, ": ", error));
    return Member(reply, "result");
  }
}

absl::StatusOr<std::string> DevTools::Receive(const WaitLimit& limit) {
  for (;;) {
    if (limit.interrupted()) return absl::CancelledError("interrupted");
    if (absl::Now() > limit.deadline) return absl::AbortedError("the browser timed out");
    if (const size_t end = received_.find('\0'); end != std::string::npos) {
      std::string message = received_.substr(0, end);
      received_.erase(0, end + 1);
      return message;
    }
    if (received_.size() > kMostMessageBytes) return absl::AbortedError("the page prints too much");
    pollfd readable{.fd = socket_, .events = POLLIN, .revents = 0};
    if (poll(&readable, 1, kPollMillis) <= 0) continue;
    std::array<char, 1 << 16> buffer{};
    const ssize_t size = read(socket_, buffer.data(), buffer.size());
    if (size <= 0) return BrowserEnded();
    received_.append(buffer.data(), size);
  }
}

}  // namespace tickwise::runtimes
