// One hosted loop as the service holds it: the loop, its driver, its streams and its recent
// requests, all behind one lock. The registry, the calls and the streams share it, from gRPC's
// threads and the executor's. A method that is not marked as requiring the lock is thread-safe.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "service/loops/loop_drivers.h"
#include "service/loops/loop_listeners.h"
#include "service/loops/recent_requests.h"
#include "service/loops/recorded_loop.h"
#include "service/loops/timed_mutex.h"

namespace tickwise::service {

class LoopSession : public std::enable_shared_from_this<LoopSession> {
 public:
  // What a call that may be retried answered.
  struct Answer {
    std::string handle;
    std::shared_ptr<AdvanceState> advance;
  };

  LoopSession(std::string id, NewLoop loop, LoopHost& host);

  const std::string& id() const { return id_; }
  const engine::NodeProfile& profile() const { return profile_; }
  bool on_wall_clock() const { return on_wall_clock_; }
  TimedMutex& mutex() ABSL_LOCK_RETURNED(mutex_) { return mutex_; }
  void MarkUsed() { last_used_ = SteadyClock::now(); }
  bool IsUnusedSince(SteadyClock::time_point time) const;
  // Cuts a long callback short and ends the loop, for a server that stops.
  void Interrupt() { interrupted_ = true; }
  void Discard() ABSL_LOCKS_EXCLUDED(mutex_);
  // Nothing for a loop that is discarded, and little for one whose lock is held until `deadline`.
  std::optional<v1::Loop> DescribeBy(SteadyClock::time_point deadline) ABSL_LOCKS_EXCLUDED(mutex_);
  void AddListener(const LoopListener& listener) ABSL_LOCKS_EXCLUDED(mutex_);
  void RemoveListener(const LoopListener& listener) ABSL_LOCKS_EXCLUDED(mutex_);

  RecordedLoop& loop() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return loop_; }
  LoopListeners& listeners() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return listeners_; }
  const RecentRequests<Answer>& requests() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return requests_;
  }
  const std::shared_ptr<AdvanceState>& advance() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return virtual_time_.advance();
  }

  v1::Loop Describe() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Remember(const RequestKey& key, Answer answer) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Call after a change to the hosted loop.
  void OnChanged() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Requires that the loop is alive.
  absl::Status FinishClientCallback(engine::Batch done, bool read_clock)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<std::shared_ptr<AdvanceState>> BeginAdvance(const v1::Goal& goal, bool in_attach,
                                                             const LoopListener& owner)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Runs the loop for a moment, and wakes all streams but `runner`. False if it has stopped or must
  // wait. The new events are retained until the next slice or RecordedLoop::TrimAndCharge.
  bool RunSlice(const LoopListener* runner) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

 private:
  v1::Loop DescribeWithoutLock() const;
  void ChargeMemory() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Has the executor run a wall-clock loop's next slice at `time`, and at no other.
  void ScheduleSlice(std::optional<SteadyClock::time_point> time)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::string id_;
  const engine::NodeProfile& profile_;
  const bool on_wall_clock_;
  LoopHost& host_;
  std::atomic<SteadyClock::time_point> last_used_ = SteadyClock::now();
  std::atomic<bool> has_listeners_ = false;
  std::atomic<bool> interrupted_ = false;

  TimedMutex mutex_;
  RecordedLoop loop_ ABSL_GUARDED_BY(mutex_);
  VirtualTimeDriver virtual_time_ ABSL_GUARDED_BY(mutex_);
  WallClockDriver wall_clock_ ABSL_GUARDED_BY(mutex_);
  std::optional<Executor::TaskId> next_slice_ ABSL_GUARDED_BY(mutex_);
  LoopListeners listeners_ ABSL_GUARDED_BY(mutex_);
  RecentRequests<Answer> requests_ ABSL_GUARDED_BY(mutex_);
  LoopMemory::Share memory_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tickwise::service
