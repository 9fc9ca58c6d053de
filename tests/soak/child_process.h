// Starts a process that runs beside a test and never outlives it, and reads its output. The soak
// and the tests of `tickwise serve` use it. Not thread-safe.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace tickwise::tests {

class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> argv);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Reads its output and its errors up to a line that begins with `prefix`, and gives the rest of
  // that line. Nothing if they end first.
  std::optional<std::string> AwaitLine(const std::string& prefix);
  // All that has been read.
  const std::string& output() const { return output_; }

  void Signal(int signal) const;
  // Its exit code, or 128 plus the signal that ended it. Reads the rest of its output.
  int Wait();

  std::vector<pid_t> Children() const;
  pid_t pid() const { return pid_; }

 private:
  pid_t pid_ = 0;
  std::FILE* pipe_ = nullptr;
  std::string output_;
};

// False also for a process that has ended and only waits to be reaped.
bool IsRunning(pid_t pid);
// Zero for a process that has ended.
uint64_t ResidentBytesOf(pid_t pid);

}  // namespace tickwise::tests
