// The paths that a search has yet to run, least stall first and then oldest first, in bounded
// memory. The search adds the forks of each path that it runs, and takes the next, on its own
// thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "engine/explore/path.h"

namespace tickwise::engine {

inline constexpr int64_t kEndlessStall = std::numeric_limits<int64_t>::max();

class Frontier {
 public:
  struct Start {
    std::vector<Deviation> deviations;
    bool is_covered = false;
  };

  // Adds the forks of the path with these deviations, and drops the costliest if there is no room.
  void Add(std::vector<Deviation> deviations, std::span<const Fork> forks);
  // Requires a path of the kind asked for.
  Start TakeCheapest(bool includes_covered);

  bool empty() const { return open_.empty() && covered_.empty(); }
  // Whether a path is left that can find a new order.
  bool HasUncovered() const { return !open_.empty(); }
  // These are kEndlessStall if there is no such path.
  int64_t LeastStall() const;
  int64_t least_dropped_stall() const { return least_dropped_stall_; }

 private:
  struct Entry {
    std::shared_ptr<const std::vector<Deviation>> before;
    Deviation last;
  };
  using Queue = absl::btree_map<std::pair<int64_t, uint64_t>, Entry>;

  static int64_t LeastStallOf(const Queue& queue);
  Entry Remove(Queue& queue, Queue::iterator entry);

  Queue open_;
  Queue covered_;
  uint64_t next_serial_ = 0;
  size_t bytes_ = 0;
  int64_t least_dropped_stall_ = kEndlessStall;
};

}  // namespace tickwise::engine
