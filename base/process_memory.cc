#include "base/process_memory.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <sstream>

#include "absl/strings/str_cat.h"

namespace tickwise::base {

ProcessMemory::ProcessMemory(std::string_view process)
    : statm_(open(absl::StrCat("/proc/", process, "/statm").c_str(), O_RDONLY | O_CLOEXEC)) {}

ProcessMemory::~ProcessMemory() { close(statm_); }

uint64_t ProcessMemory::ResidentBytes() const {
  std::array<char, 64> line{};
  if (pread(statm_, line.data(), line.size() - 1, 0) <= 0) return 0;
  uint64_t mapped_pages = 0;
  uint64_t resident_pages = 0;
  std::istringstream(line.data()) >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize();
}

}  // namespace tickwise::base
