// A path that hurries hidden jobs lets them pass libuv's four threads, so its polls may be no real
// ones. This finds an order of the hidden jobs with which they are. SymbolicWorld calls it after a
// run, on the search's thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/world/witness.h"
#include "engine/world/world.h"

namespace tickwise::engine {

// An operation of a run, with its times in the solution of least stall.
struct TimedOperation {
  bool is_pooled = false;
  int64_t start = 0;
  int64_t finish = 0;
  // If it is hidden, the job that it started.
  std::optional<OperationId> next;
};

// Reorders neighbouring hidden jobs in `readings` so that each pool job finishes while it is one of
// the four oldest. No callback or time changes. Returns false if it finds no way, though there may
// be one. `operations` is indexed by id.
bool FitToPoolThreads(std::span<const TimedOperation> operations,
                      std::vector<Witness::Reading>& readings);

}  // namespace tickwise::engine
