// Reads how much heap the process uses, for the benchmarks' figures of memory. Any thread may call
// it.
#ifndef TICKWISE_BENCH_MEMORY_H_
#define TICKWISE_BENCH_MEMORY_H_

#include <malloc.h>

#include <cstddef>

namespace tickwise::bench {

// What malloc has handed out, over all threads. The counts are ints, so up to 2 GB.
inline size_t HeapBytes() {
  const struct mallinfo info = mallinfo();
  return static_cast<size_t>(info.uordblks) + static_cast<size_t>(info.hblkhd);
}

}  // namespace tickwise::bench

#endif  // TICKWISE_BENCH_MEMORY_H_
