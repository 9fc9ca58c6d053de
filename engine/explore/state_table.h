// The loop states that a search has been in. Paths that differ only in where time passed meet
// again, and without this table a chain of n sleeps would take 2^n paths. Each Path looks up its
// state once an iteration, on the search's thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/explore/stall_solver.h"

namespace tickwise::engine {

// A time that can still affect a run: value(variable) + offset.
struct LiveTime {
  int variable = 0;
  int64_t offset = 0;
  // Whether it is an instant of the loop's own thread, as opposed to the end of a job, say.
  bool is_instant = false;
};

class StateTable {
 public:
  enum class Match : uint8_t {
    kNew,
    // An earlier path can do all that this one can, so this one finds no new order. It may still
    // find one with less stall.
    kCovered,
    // An earlier path can do it all with no more stall.
    kDominated,
  };

  // Compares a state with the earlier ones of the same key, and remembers it unless it is
  // dominated. Equal keys must come with equally many times, of the same meanings; at least one is
  // an instant. `is_covered` says that the path was covered before it came here.
  Match Visit(uint64_t key, std::span<const LiveTime> times, StallSolver& solver, bool is_covered);

 private:
  // For each pair of live times, the least that the second exceeds the first by.
  using Zone = std::vector<int64_t>;
  struct State {
    Zone zone;
    // Within `priced_zone`, stall need be no more than base_stall + sum of weights[i] * time i.
    Zone priced_zone;
    std::vector<int64_t> weights;
    int64_t base_stall = 0;
    bool is_covered = false;
  };

  static Zone Project(std::span<const LiveTime> times, StallSolver& solver);
  static void Price(std::span<const LiveTime> times, const StallSolver& solver, State& state);
  static bool CostsNoLess(std::span<const LiveTime> times, StallSolver& solver, const State& other);

  absl::flat_hash_map<uint64_t, std::vector<State>> states_;
  size_t bytes_ = 0;
};

}  // namespace tickwise::engine
