// Reads how much heap the process uses, for the benchmarks' figures of memory. Any thread may call
// it.
#pragma once

#include <malloc.h>

#include <cstddef>

namespace tickwise::bench {

// What malloc has handed out, over all threads. The counts are ints, so up to 2 GB.
inline size_t HeapBytes() {
  const struct mallinfo info = mallinfo();
  return static_cast<size_t>(info.uordblks) + static_cast<size_t>(info.hblkhd);
}

}  // namespace tickwise::bench
