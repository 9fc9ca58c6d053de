// Describes one simulated I/O request: the way that it takes through libuv, and how long it lasts.
// Plain data, which guests pass to Io::Start.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/world/time.h"

namespace tickwise::engine {

struct IoRequest {
  // Witnesses depend on these numbers: only append.
  enum class Kind : uint8_t {
    // `jobs` thread-pool jobs in a row, each begun by the poll that reports the one before.
    kPool,
    // The same with as many jobs as the profile's fs.readFile takes for a small file.
    kReadFile,
    // One event on a socket of its own, reported by poll.
    kSocket,
    // A write or an error that libuv defers to the pending phase. It has no latency.
    kPending,
  };

  Kind kind = Kind::kPool;
  int jobs = 1;
  // Of the whole request; the first job bears it. Without one, a client completes that job.
  std::optional<Micros> latency = Micros(0);
  // Its callback runs no script code, and only starts the request that carries on from it.
  bool is_continued = false;
};

}  // namespace tickwise::engine
