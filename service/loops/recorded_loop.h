// A hosted loop together with the log of its events, its history and, once it has ended, its
// result. It runs the loop in short slices, charges its memory to the server, and ends it if one
// callback takes too much CPU time or memory. LoopSession owns it, and every call needs that
// session's lock.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/hosted/advance.h"
#include "engine/hosted/hosted_loop.h"
#include "engine/hosted/loop_schedule.h"
#include "service/convert/event_recorder.h"
#include "service/convert/program_reader.h"
#include "service/loops/event_log.h"
#include "service/loops/executor.h"
#include "service/loops/loop_memory.h"
#include "service/loops/loop_reader.h"

namespace tickwise::service {

// What all of one identity's loops share. It must outlive them.
struct LoopHost {
  const Limits& limits;
  Executor& executor;
  LoopMemory memory;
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
  RecordedLoop(NewLoop loop, LoopHost& host, const std::atomic<bool>& interrupted);

  bool is_alive() const { return hosted_ != nullptr; }
  // NOT_FOUND once the loop is discarded; also FAILED_PRECONDITION once it has ended.
  absl::Status CheckExists() const;
  absl::Status CheckAlive() const;
  // Also FAILED_PRECONDITION once it has begun to follow a witness.
  absl::Status CheckTakesCalls() const;
  void Discard();
  // Null until the loop has ended.
  const v1::RunResult* result() const { return result_.get(); }

  // Fails with RESOURCE_EXHAUSTED once it is dropped.
  absl::StatusOr<const engine::History::Contents*> history() const;

  // These six require that the loop is alive.
  engine::HostedLoop& hosted() const { return *hosted_; }
  bool follows_witness() const { return schedule_->witness() != nullptr; }
  // What the clock shows to the due callback.
  engine::Millis ClockForCallback() const { return schedule_->ClockFor(hosted_->loop().event()); }
  // Also checks that the server has room for the batch.
  absl::StatusOr<engine::Batch> Read(BatchSource source) const;
  absl::Status FinishClientCallback(engine::Batch done, bool read_clock);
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
  // Of one step, which runs at most one callback.
  struct Work {
    size_t bytes_before = 0;
    // The thread's CPU time when the step was first checked. Most steps end before that.
    std::optional<std::chrono::nanoseconds> cpu_before;
  };

  void Release();
  bool MustInterrupt();

  const LoopHost& host_;
  const std::atomic<bool>& interrupted_;
  LoopMemory::Share memory_;
  EventLog log_;
  EventRecorder recorder_;
  engine::History history_;
  // Both are null once the loop has ended or is discarded.
  std::unique_ptr<engine::LoopSchedule> schedule_;
  std::unique_ptr<engine::HostedLoop> hosted_;
  std::unique_ptr<v1::RunResult> result_;
  bool discarded_ = false;
  uint64_t handle_names_ = 0;
  // Absent between steps, when the loop may still check its limits in a Cancel.
  std::optional<Work> work_;
};

}  // namespace tickwise::service
