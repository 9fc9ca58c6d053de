#include "service/server/access_log.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cmath>
#include <utility>

#include "absl/log/log.h"
#include "absl/memory/memory.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/json.h"
#include "base/status_macros.h"

namespace tickwise::service {
namespace {

constexpr size_t kMaxUnwrittenBytes = 4 << 20;
constexpr int kLogPatienceMs = 200;
constexpr mode_t kLogFileMode = 0640;

}  // namespace

absl::StatusOr<std::unique_ptr<AccessLog>> AccessLog::Open(std::string path) {
  auto log = absl::WrapUnique(new AccessLog(std::move(path)));
  RETURN_IF_ERROR(log->Reopen());
  log->writer_ = std::thread(&AccessLog::KeepWriting, log.get());
  return log;
}

AccessLog::~AccessLog() {
  {
    const absl::MutexLock lock(mutex_);
    stopping_ = true;
  }
  if (writer_.joinable()) writer_.join();
}

absl::Status AccessLog::Reopen() {
  const int file = path_ == "-"
                       ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                       : open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC,
                              kLogFileMode);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot write the access log " + path_);
  const absl::MutexLock lock(mutex_);
  file_ = std::make_shared<const Descriptor>(file);
  return absl::OkStatus();
}

void AccessLog::Add(const CallRecord& call, absl::StatusCode code, double seconds) {
  const std::string line = base::ToJson(
      base::JsonObject()
          .Add("time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone()))
          .Add("identity", call.caller.identity)
          .Add("method", call.method)
          .Add("code", absl::StatusCodeToString(code))
          .Add("duration_ms", std::round(seconds * 1e6) / 1e3)
          .Add("peer", call.peer));
  const absl::MutexLock lock(mutex_);
  if (unwritten_.size() > kMaxUnwrittenBytes) {
    ++dropped_lines_;
  } else {
    absl::StrAppend(&unwritten_, line, "\n");
  }
}

void AccessLog::KeepWriting() {
  while (true) {
    absl::ReleasableMutexLock lock(mutex_);
    mutex_.Await(absl::Condition(this, &AccessLog::HasWork));
    const std::string lines = std::exchange(unwritten_, {});
    const std::shared_ptr<const Descriptor> file = file_;
    lock.Release();
    if (lines.empty()) return;
    WriteLines(file->get(), lines);
  }
}

void AccessLog::WriteLines(int file, std::string_view lines) {
  while (!lines.empty()) {
    pollfd room{.fd = file, .events = POLLOUT};
    if (poll(&room, 1, kLogPatienceMs) <= 0) {
      if (stopping_) break;
      continue;
    }
    // A pipe takes this much at once and whole, so no other writer's text lands inside a line.
    const std::string_view most = lines.substr(0, PIPE_BUF);
    const size_t last_end = most.rfind('\n');
    const ssize_t written =
        write(file, most.data(), last_end == most.npos ? most.size() : last_end + 1);
    if (written >= 0) {
      lines.remove_prefix(written);
    } else if (errno != EINTR && errno != EAGAIN) {
      PLOG_EVERY_N_SEC(WARNING, 60) << "Cannot write the access log " << path_;
      break;
    }
  }
  dropped_lines_ += std::ranges::count(lines, '\n');
}

}  // namespace tickwise::service
