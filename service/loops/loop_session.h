#ifndef TICKWISE_SERVICE_LOOPS_LOOP_SESSION_H_
#define TICKWISE_SERVICE_LOOPS_LOOP_SESSION_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/hosted/advance.h"
#include "engine/hosted/hosted_loop.h"
#include "service/convert/event_recorder.h"
#include "service/convert/program_reader.h"
#include "service/limits.h"
#include "service/loops/event_log.h"
#include "service/loops/executor.h"
#include "service/loops/loop_memory.h"
#include "service/loops/recent_requests.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

// What all of a server's loops share. It must outlive them.
struct LoopHost {
  const Limits& limits;
  Executor& executor;
  LoopMemory memory{limits};
};

// Whether the server has room for `batch` on a loop with this HostedLoop::backlog.
absl::Status AdmitBatch(const engine::Batch& batch, uint64_t backlog, const LoopHost& host);

// A stream on a loop, which is told when there may be something for it to send.
struct LoopListener {
  // Called with the loop's mutex held.
  std::function<void()> wake;
};

// One advance. It outlives its stream, so that a retry or a new Attach can take it up.
struct AdvanceState {
  // Absent on the wall clock, where an advance only waits for the end.
  std::optional<engine::Advance> advance;
  bool in_attach = false;
  // The stream that drives it, if one does.
  const LoopListener* driver = nullptr;
  // Its events follow the first of these, and reach to the second once it is over.
  uint64_t after_sequence = 0;
  std::optional<uint64_t> last_sequence;
  // Absent if it was left unfinished.
  std::optional<v1::Stop> stop;
  SteadyClock::duration time_spent{0};
};

// A hosted loop with what the API adds: its events, its recent requests, and its streams.
// Every method that does not say otherwise requires mutex().
class LoopSession : public std::enable_shared_from_this<LoopSession> {
 public:
  // What a call that may be retried answered.
  struct Answer {
    std::string handle;
    std::shared_ptr<AdvanceState> advance;
  };

  // The state of Attach, which its streams keep up.
  struct Attachment {
    const LoopListener* stream = nullptr;
    // The sequence number of the last invocation that any stream was sent.
    uint64_t last_invoked = 0;
  };

  LoopSession(std::string id, const engine::NodeProfile& profile,
              const v1::CreateLoopRequest& request, engine::Batch first, LoopHost& host);
  ~LoopSession();

  // These need no lock.
  const std::string& id() const { return id_; }
  bool on_wall_clock() const { return on_wall_clock_; }
  std::timed_mutex& mutex() { return mutex_; }
  void Touch() { last_used_ = SteadyClock::now(); }
  // Cuts short a long callback, since the loop is about to be discarded or its server to stop.
  void Doom() { doomed_ = true; }
  bool IsUnusedSince(SteadyClock::time_point time) const;
  // What is known of a loop that is in the middle of a callback.
  v1::Loop DescribeBusy() const;

  v1::Loop Describe() const;
  // NOT_FOUND once the loop is discarded; also FAILED_PRECONDITION once it has ended.
  absl::Status CheckExists() const;
  absl::Status CheckAlive() const;
  void Discard();
  // Null until the loop has ended.
  const v1::RunResult* result() const { return result_.get(); }

  // These four require CheckAlive.
  engine::HostedLoop& hosted() { return *hosted_; }
  // Also checks that the server has room for it.
  absl::StatusOr<engine::Batch> Read(BatchSource source) const;
  absl::Status FinishClientCallback(engine::Batch done);
  // Call after any other change to hosted().
  void OnChanged();

  std::string NewHandleName();
  RecentRequests<Answer>& requests() { return requests_; }
  Attachment& attachment() { return attachment_; }
  // The due callback, if it is the client's.
  std::optional<v1::Invocation> DueInvocation() const;

  // Requires CheckAlive. Leaves an earlier advance unfinished, unless a stream still drives that.
  absl::StatusOr<std::shared_ptr<AdvanceState>> BeginAdvance(const v1::Goal& goal, bool in_attach,
                                                             const LoopListener& driver);
  // The advance that has begun and not stopped, if there is one.
  const std::shared_ptr<AdvanceState>& advance() const { return advance_; }
  // Runs that advance, or the wall clock, for a moment, and wakes all streams but `runner`. False
  // if it has stopped or must wait. The new events are retained until the next slice or Account.
  bool RunSlice(const LoopListener* runner);

  EventLog& log() { return log_; }
  // Brings the loop within its limits on events, and its memory to the server's notice.
  void Account(uint64_t last_droppable_sequence);

  void AddListener(const LoopListener& listener);
  void RemoveListener(const LoopListener& listener);
  void WakeListeners(const LoopListener* except = nullptr) const;

 private:
  void BeginWork();
  void SettleAdvance(std::optional<engine::Halt> halt, SteadyClock::duration spent);
  std::optional<engine::Halt> StepOnWallClock();
  void SettleWallClock(std::optional<engine::Halt> halt);
  void End();
  void WakeAt(std::optional<engine::Micros> time);
  engine::Micros WallTime() const;
  bool MustInterrupt();

  const std::string id_;
  const engine::NodeProfile& profile_;
  const bool on_wall_clock_;
  const SteadyClock::time_point created_ = SteadyClock::now();
  LoopHost& host_;
  std::atomic<SteadyClock::time_point> last_used_ = created_;
  std::atomic<size_t> listener_count_ = 0;
  std::atomic<bool> doomed_ = false;

  std::timed_mutex mutex_;
  EventLog log_;
  EventRecorder recorder_;
  // Null once the loop has ended or is discarded.
  std::unique_ptr<engine::HostedLoop> hosted_;
  std::unique_ptr<v1::RunResult> result_;
  bool discarded_ = false;
  RecentRequests<Answer> requests_;
  uint64_t handle_names_ = 0;
  Attachment attachment_;
  std::shared_ptr<AdvanceState> advance_;
  std::vector<const LoopListener*> listeners_;
  size_t charged_bytes_ = 0;

  // The slice or the call that is under way.
  SteadyClock::time_point work_began_;
  size_t bytes_before_work_ = 0;

  // For the wall clock.
  std::optional<Executor::Ticket> wake_up_;
  uint64_t finished_at_last_wait_ = 0;
};

}  // namespace tickwise::service

#endif  // TICKWISE_SERVICE_LOOPS_LOOP_SESSION_H_
