// A hosted loop together with the log of its events and, once it has ended, its result. It runs the
// loop in short slices, charges its memory to the server, and ends it if one callback takes too
// much time or memory. LoopSession owns it, and every call needs that session's lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/hosted/advance.h"
#include "engine/hosted/hosted_loop.h"
#include "service/convert/event_recorder.h"
#include "service/convert/program_reader.h"
#include "service/loops/event_log.h"
#include "service/loops/executor.h"
#include "service/loops/loop_memory.h"

namespace tickwise::service {

// What all of a server's loops share. It must outlive them.
struct LoopHost {
  const Limits& limits;
  Executor& executor;
  LoopMemory memory{limits};
};

// Whether the server has room for `batch` on a loop with this HostedLoop::backlog.
absl::Status AdmitBatch(const engine::Batch& batch, uint64_t backlog, const LoopHost& host);

class RecordedLoop {
 public:
  struct Slice {
    // Absent if the loop could run on.
    std::optional<engine::Halt> halt;
    SteadyClock::duration spent{0};
  };

  // Any thread may set `interrupted`, which cuts a long callback short and ends the loop.
  RecordedLoop(engine::Batch first, const engine::NodeProfile& profile, bool include_queues,
               LoopHost& host, const std::atomic<bool>& interrupted);

  bool is_alive() const { return hosted_ != nullptr; }
  // NOT_FOUND once the loop is discarded; also FAILED_PRECONDITION once it has ended.
  absl::Status CheckExists() const;
  absl::Status CheckAlive() const;
  void Discard();
  // Null until the loop has ended.
  const v1::RunResult* result() const { return result_.get(); }

  // These four require that the loop is alive.
  engine::HostedLoop& hosted() const { return *hosted_; }
  // Also checks that the server has room for the batch.
  absl::StatusOr<engine::Batch> Read(BatchSource source) const;
  absl::Status FinishClientCallback(engine::Batch done);
  // Calls `step` until it halts, or until other loops and calls should have their turn.
  Slice RunSlice(absl::FunctionRef<std::optional<engine::Halt>()> step);

  // For a timer, immediate or I/O that the client did not name.
  std::string NewHandleName() { return "#" + std::to_string(++handle_names_); }

  EventLog& log() { return log_; }
  const v1::Event& current_event() const { return recorder_.current(); }
  // Moves the current event to the log, unless its callback has yet to run.
  void FlushEvent();
  // Drops events that are over the limits, none of them after `last_droppable_sequence`, and
  // charges what is left to the server's memory.
  void TrimAndCharge(uint64_t last_droppable_sequence);

 private:
  void BeginWork();
  bool MustInterrupt();

  const LoopHost& host_;
  const std::atomic<bool>& interrupted_;
  LoopMemory::Share memory_;
  EventLog log_;
  EventRecorder recorder_;
  // Null once the loop has ended or is discarded.
  std::unique_ptr<engine::HostedLoop> hosted_;
  std::unique_ptr<v1::RunResult> result_;
  bool discarded_ = false;
  uint64_t handle_names_ = 0;
  // Of the slice or the client's callback that is under way.
  SteadyClock::time_point work_began_;
  size_t bytes_before_work_ = 0;
};

}  // namespace tickwise::service
