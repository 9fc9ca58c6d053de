// Holds each order that a search has found until no waiting path could reach it with less stall,
// and remembers which have been listed. Its memory is bounded. Only the search uses it, on its
// thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/explore/explore.h"
#include "engine/explore/frontier.h"

namespace tickwise::engine {

class FoundOrders {
 public:
  // Whether an order with this output is held or was taken.
  bool Knows(const Order& order) const;
  // Whether an order with this output and stall is new, or cheaper than the one that is held.
  bool Wants(const Order& order) const;
  // Requires Wants(order).
  void Hold(Order order);
  // Requires !empty().
  Order TakeCheapest();

  bool empty() const { return held_.empty(); }
  uint64_t taken_count() const { return taken_.size(); }
  // These are kEndlessStall if there is no such order.
  int64_t LeastStall() const { return empty() ? kEndlessStall : held_.begin()->first.first; }
  int64_t least_dropped_stall() const { return least_dropped_stall_; }

 private:
  // By stall, and then in the order of finding.
  using Rank = std::pair<int64_t, uint64_t>;

  Order Remove(Rank rank);

  std::map<Rank, Order> held_;
  absl::flat_hash_map<uint64_t, Rank> ranks_;
  absl::flat_hash_set<uint64_t> taken_;
  uint64_t next_serial_ = 0;
  size_t bytes_ = 0;
  int64_t least_dropped_stall_ = kEndlessStall;
};

}  // namespace tickwise::engine
