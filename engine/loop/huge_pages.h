// A vector that asks the kernel for huge pages once it is large. The timer pool and a script's
// table of callbacks use it. Any thread may allocate.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace tickwise::engine {

// For a block that is about to be filled: with a million timers, small pages' faults and TLB misses
// cost more than the timers. Does nothing to a small block.
void PreferHugePages(void* block, size_t bytes);

template <typename T>
struct HugePageAllocator : std::allocator<T> {
  T* allocate(size_t count) {  // NOLINT(readability-identifier-naming)
    T* block = std::allocator<T>::allocate(count);
    PreferHugePages(block, count * sizeof(T));
    return block;
  }
};

// A vector that may grow to megabytes.
template <typename T>
using BulkVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace tickwise::engine
