#include "engine/loop/huge_pages.h"

#include <sys/mman.h>

#include <cstdint>

namespace tickwise::engine {
namespace {

constexpr size_t kPageSize = size_t{4} << 10;
constexpr size_t kHugePageSize = size_t{2} << 20;

}  // namespace

void PreferHugePages(void* block, size_t bytes) {
  if (bytes < kHugePageSize) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(block) % kPageSize;
  // Only advice: a kernel that refuses it still gives the memory.
  madvise(static_cast<std::byte*>(block) - into_page, into_page + bytes, MADV_HUGEPAGE);
}

}  // namespace tickwise::engine
