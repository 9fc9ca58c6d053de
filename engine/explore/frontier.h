// The paths that a search has yet to run, in bounded memory. They come least stall first and then
// oldest first, with two exceptions that keep an endless family of paths from starving the rest:
// the stages of a test file take turns, and so do the aimed paths of a script that reads its clock.
// The search adds the forks of each path that it runs, and takes the next, on its own thread.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/functional/function_ref.h"
#include "engine/explore/path.h"

namespace tickwise::engine {

inline constexpr int64_t kEndlessStall = std::numeric_limits<int64_t>::max();

class Frontier {
 public:
  struct Start {
    std::vector<Deviation> deviations;
    bool is_covered = false;
    // Whether any of the deviations is a Fork::tries_value.
    bool tries_value = false;
    // Of the last deviation. Earlier paths have been through the stages before it.
    int stage = 0;
    int64_t stall = 0;
  };
  // The search wants the forks of this kind that need less stall than the result.
  using Wanted = absl::FunctionRef<int64_t(int stage, bool is_covered)>;

  // Adds the forks of the path from `start`, and drops the costliest if there is no room. If the
  // script saw a clock, those that try no mere value are aimed: they come fewest deviations first,
  // whatever their stall.
  void Add(Start start, std::span<const Fork> forks, bool saw_clock);
  // Adds the path from `start` itself.
  void PutBack(Start start);
  bool Has(Wanted wanted) const;
  // Requires Has(wanted).
  Start Take(Wanted wanted);

  // These are kEndlessStall if there is no such path. The first is of the stages below `end`.
  int64_t LeastStall(int end = std::numeric_limits<int>::max()) const;
  int64_t least_dropped_stall() const { return least_dropped_stall_; }

 private:
  struct Lane {
    int stage = 0;
    bool is_covered = false;
    // The number of deviations of an aimed path, and 0 for any other.
    size_t depth = 0;

    auto operator<=>(const Lane&) const = default;
  };
  struct Entry {
    std::shared_ptr<const std::vector<Deviation>> before;
    std::optional<Deviation> last;
    bool tries_value = false;
  };
  // By stall and age. None is empty.
  using Queue = absl::btree_map<std::pair<int64_t, uint64_t>, Entry>;
  using Lanes = std::map<Lane, Queue>;

  static bool IsWanted(const Lanes::value_type& lane, Wanted wanted);
  // Moves on to the next stage that has a wanted path.
  void TakeTurn(Wanted wanted);
  Entry Remove(Lanes::iterator lane, Queue::iterator entry);

  Lanes lanes_;
  int stage_ = 0;
  bool is_aimed_turn_ = false;
  uint64_t next_serial_ = 0;
  size_t bytes_ = 0;
  int64_t least_dropped_stall_ = kEndlessStall;
};

}  // namespace tickwise::engine
