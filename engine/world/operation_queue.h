// Works out when simulated I/O finishes, with pool jobs waiting for one of libuv's four threads. An
// operation with no latency takes no thread, and lasts until a client completes it. VirtualWorld
// calls it, on the thread that drives the loop.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class OperationQueue {
 public:
  OperationId Start(const Operation& operation, Micros now);
  void Complete(OperationId id, Micros now);
  bool empty() const { return entries_.empty(); }
  std::optional<Micros> NextFinish() const;
  // Appends all that have finished by `now`, earliest first, but with the pool jobs together.
  void TakeFinished(Micros now, std::vector<OperationId>& ready);

 private:
  struct Entry {
    Operation operation;
    std::optional<Micros> finish;
  };

  void FinishAt(OperationId id, Micros time);
  // Moves the jobs that finish by `now` off their threads, and waiting jobs on to them.
  void RunPoolUntil(Micros now);
  void Occupy(OperationId id, Micros now);

  OperationId next_id_ = 0;
  absl::btree_map<OperationId, Entry> entries_;
  // By finishing time.
  absl::btree_set<std::pair<Micros, OperationId>> finishing_;
  absl::btree_set<std::pair<Micros, OperationId>> on_threads_;
  absl::btree_set<OperationId> waiting_;
};

}  // namespace tickwise::engine
