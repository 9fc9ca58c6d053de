// A Node loop's I/O requests and closing handles. Guests start them, and NodeLoop runs their
// callbacks in the pending, poll and close phases, all on the thread that drives the loop.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/btree_map.h"
#include "engine/loop/event.h"
#include "engine/loop/fifo.h"
#include "engine/loop/task.h"
#include "engine/node/io_request.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class NodeLoop;

// The World's operation for the first job of a request; a request for the pending phase has none.
struct IoId {
  std::optional<OperationId> operation;
};

class Io {
 public:
  explicit Io(NodeLoop& loop) : loop_(loop) {}

  // For guests.

  IoId Start(const IoRequest& request, CallbackId id, Site site);
  // Whether poll has yet to report the request's first job.
  bool IsInFlight(IoId io) const { return io.operation && in_flight_.contains(*io.operation); }
  // For each job that a poll has found finished since the last call, the first operation of its
  // request, in the order of finishing. Their callbacks may be yet to run. The first call starts
  // the record.
  std::vector<OperationId> TakeFinishedJobs();
  // Queues a callback for the close phase.
  void CloseHandle(CallbackId id, Site site);

  // For the loop.

  // A handle with no close callback, which still keeps the loop awake for a turn.
  void CloseWithoutCallback() { has_close_without_callback_ = true; }
  bool HasRequests() const { return !in_flight_.empty(); }
  bool HasPending() const { return !pending_.empty(); }
  bool HasClosing() const { return has_close_without_callback_ || !closing_.empty(); }
  uint64_t count() const { return in_flight_.size() + pending_.size() + closing_.size(); }
  Task RunPending();
  Task RunReady(std::span<const OperationId> ready);
  Task RunClosing();
  void Snapshot(LoopSnapshot& snapshot) const;

 private:
  struct InFlight {
    Callback callback;
    Operation::Kind kind = Operation::Kind::kPoolJob;
    int later_jobs = 0;
    bool is_continued = false;
    std::optional<OperationId> first_operation;

    bool is_hidden() const { return later_jobs > 0 || is_continued; }
  };

  OperationId Submit(const InFlight& request, std::optional<Micros> latency);

  NodeLoop& loop_;
  absl::btree_map<OperationId, InFlight> in_flight_;
  std::optional<std::vector<OperationId>> finished_jobs_;
  // The hidden job that is being reported.
  std::optional<OperationId> hidden_job_;
  Fifo<Callback> pending_;
  std::vector<Callback> closing_;
  bool has_close_without_callback_ = false;
  uint64_t pool_jobs_started_ = 0;
};

}  // namespace tickwise::engine
