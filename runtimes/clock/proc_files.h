// What /proc says of a process or a thread. The supervisor reads these at every jump, on its own
// thread, so they are small and cheap. A process may end at any moment, which is no error.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// One that is read again and again. It stays open while we have descriptors to spare.
class ProcFile {
 public:
  explicit ProcFile(std::string path) : path_(std::move(path)) {}
  ProcFile(pid_t pid, pid_t thread, std::string_view name);
  ProcFile(const ProcFile&) = delete;
  ProcFile& operator=(const ProcFile&) = delete;
  ~ProcFile();

  // Empty if it cannot be read. Lasts until the next call.
  std::string_view Read();

 private:
  const std::string path_;
  int fd_ = -1;
  std::string buffer_;
};

std::vector<pid_t> ThreadsOf(pid_t pid);

// The letter that `ps` shows, or X if the thread is gone.
char StateOf(pid_t pid, pid_t thread);
// The same from its file "stat".
char StateIn(std::string_view status);

// Of all its threads, to the nanosecond once they have stopped running. Nothing if it is gone.
std::optional<Nanos> CpuTimeOf(pid_t pid);
Nanos CpuTimeOf(pid_t pid, pid_t thread);

// Its arguments joined by spaces, the program without its folder, and cut short if long.
std::string CommandOf(pid_t pid);

// Whether the kernel has packets that it has not yet delivered. Takes /proc/net/softnet_stat.
bool HasPacketBacklog(std::string_view statistics);

}  // namespace tickwise::shared_clock
