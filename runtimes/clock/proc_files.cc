#include "runtimes/clock/proc_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text.h"

namespace tickwise::shared_clock {

Nanos RealTime(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return ToNanos(time);
}

ProcFile::ProcFile(pid_t pid, pid_t thread, std::string_view name)
    : path_(absl::StrCat("/proc/", pid, "/task/", thread, "/", name)) {}

ProcFile::~ProcFile() {
  if (fd_ >= 0) close(fd_);
}

std::string_view ProcFile::Read() {
  static const long spare_descriptors = sysconf(_SC_OPEN_MAX) / 2;
  if (fd_ < 0) fd_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd_ < 0) return {};
  if (buffer_.empty()) buffer_.resize(512);
  ssize_t size = 0;
  while ((size = pread(fd_, buffer_.data(), buffer_.size(), 0)) == std::ssize(buffer_)) {
    buffer_.resize(4 * buffer_.size());
  }
  if (size < 0 || fd_ > spare_descriptors) close(std::exchange(fd_, -1));
  return {buffer_.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

std::vector<pid_t> ThreadsOf(pid_t pid) {
  std::vector<pid_t> threads;
  DIR* const folder = opendir(absl::StrCat("/proc/", pid, "/task").c_str());
  if (folder == nullptr) return threads;
  while (const dirent* const entry = readdir(folder)) {
    if (entry->d_name[0] != '.') threads.push_back(std::atoi(entry->d_name));
  }
  closedir(folder);
  return threads;
}

char StateOf(pid_t pid, pid_t thread) { return StateIn(ProcFile(pid, thread, "stat").Read()); }

char StateIn(std::string_view status) {
  const size_t name_end = status.rfind(')');
  return name_end == std::string_view::npos ? 'X' : status[name_end + 2];
}

std::optional<Nanos> CpuTimeOf(pid_t pid) {
  clockid_t clock = 0;
  timespec time;
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
    return std::nullopt;
  return ToNanos(time);
}

Nanos CpuTimeOf(pid_t pid, pid_t thread) {
  return Nanos(std::atoll(std::string(ProcFile(pid, thread, "schedstat").Read()).c_str()));
}

std::string CommandOf(pid_t pid) {
  std::string command(ProcFile(pid, pid, "cmdline").Read());
  command.erase(0, command.rfind('/', command.find('\0')) + 1);
  command.erase(command.find_last_not_of('\0') + 1);
  std::ranges::replace(command, '\0', ' ');
  return base::Printable(base::ToUtf8(command, 100));
}

bool HasPacketBacklog(std::string_view statistics) {
  // A line for each CPU, of numbers with eight digits. Kernels before 5.10 lack the twelfth.
  constexpr size_t kBacklogAt = size_t{11} * 9;
  for (const std::string_view line : absl::StrSplit(statistics, '\n')) {
    if (line.size() >= kBacklogAt + 8 && line.substr(kBacklogAt, 8) != "00000000") return true;
  }
  return false;
}

}  // namespace tickwise::shared_clock
