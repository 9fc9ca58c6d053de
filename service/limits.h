// What a server allows. Each field is a flag of `tickwise serve`, with dashes for underscores, and
// a refusal names that flag. The limits are fixed at the start, so any thread may read them, and
// are plain numbers, so they can be copied to a worker process.
#pragma once

#include <cstdint>

namespace tickwise::service {

struct Limits {
  // One request.
  uint64_t max_request_bytes = 32 << 20;
  uint64_t max_source_bytes = 16 << 20;

  // One call. A request may ask for less.
  uint64_t max_callbacks = 1'000'000'000;
  uint64_t max_output_bytes = 1 << 30;
  uint64_t max_call_ms = 600'000;

  // One run or hosted loop.
  uint64_t max_pending_callbacks = 5'000'000;
  uint64_t max_retained_events = 100'000;
  uint64_t max_history_bytes = 4 << 20;
  uint64_t max_callback_cpu_ms = 10'000;
  uint64_t max_worker_memory_bytes = uint64_t{1} << 30;

  // The whole server.
  uint64_t max_loops = 100'000;
  uint64_t max_loop_memory_bytes = uint64_t{1} << 30;
  uint64_t max_memory_bytes = uint64_t{4} << 30;
  uint64_t max_searches = 16;
  uint64_t max_runs = 64;
  uint64_t max_streams = 4096;
  uint64_t max_write_stall_ms = 60'000;
  uint64_t loop_idle_ms = 3'600'000;
};

// For a command's own service. Nobody shares it, so --jobs and a pager need no guard against them,
// and it takes the largest file that the command reads, with others beside it.
inline constexpr Limits kLocalLimits = {.max_request_bytes = 256 << 20,
                                        .max_source_bytes = 192 << 20,
                                        .max_searches = 4096,
                                        .max_runs = 4096,
                                        .max_write_stall_ms = 86'400'000};

}  // namespace tickwise::service
