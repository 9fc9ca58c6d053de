// Reads how much memory a process holds, cheaply enough to ask on every call. The server's limits
// and the workers' watch use it. Thread-safe.
#pragma once

#include <cstdint>
#include <string_view>

namespace tickwise::base {

class ProcessMemory {
 public:
  // `process` is an id, or "self".
  explicit ProcessMemory(std::string_view process);
  ~ProcessMemory();
  ProcessMemory(const ProcessMemory&) = delete;
  ProcessMemory& operator=(const ProcessMemory&) = delete;

  // 0 once the process is gone.
  uint64_t ResidentBytes() const;

 private:
  const int statm_;
};

}  // namespace tickwise::base
