#include "engine/node/node_loop.h"

#include <utility>

#include "engine/loop/early_wake_up.h"
#include "engine/node/handle_per_list_timers.h"
#include "engine/node/shared_handle_timers.h"

namespace tickwise::engine {
namespace {

constexpr int kPendingRetries = 8;
// Beyond this a snapshot costs more than the merging of paths saves.
constexpr uint64_t kMostPendingInSnapshot = 200;

std::unique_ptr<Timers> MakeTimers(const NodeProfile& profile, NodeLoop& loop) {
  if (profile.drains_between_callbacks) return std::make_unique<SharedHandleTimers>(loop);
  return std::make_unique<HandlePerListTimers>(loop);
}

}  // namespace

NodeLoop::NodeLoop(const NodeProfile& profile, World& world, Observer& observer,
                   const RunLimits& limits)
    : EventLoop(world, observer, limits),
      profile_(profile),
      timers_(MakeTimers(profile, *this)),
      wake_up_pending_(profile.first_poll_never_blocks) {}

// Mirrors uv_run; the numbers are the steps of docs/event-loop.md. From libuv 1.45 the timers run
// once before the loop and then end each iteration, instead of beginning it.
Task NodeLoop::RunLoop() {
  const bool timers_run_last = profile_.timers_end_iteration;
  if (!IsAlive()) {
    UpdateClock();
    co_return Outcome::kReturned;
  }
  if (timers_run_last) {
    UpdateClock();
    co_await RunTimersPhase();
  }
  do {
    BeginIteration();
    if (!timers_run_last) {
      UpdateClock();
      co_await RunTimersPhase();  // 1
    }
    co_await RunPendingPhase();       // 2
    co_await RunPollPhase();          // 3
    co_await RunPendingPhaseAgain();  // 4
    co_await RunCheckPhase();         // 5
    co_await RunClosePhase();         // 6
    if (timers_run_last) {
      UpdateClock();
      co_await RunTimersPhase();  // 1
    }
  } while (IsAlive());
  co_return Outcome::kReturned;
}

void NodeLoop::UpdateClock() {
  // Until a module's body runs, the loop is only loading it, which is not part of the run.
  if (!main_in_poll_) ReadClock(Moment::Kind::kLoopStart);
}

// Most phases of most iterations are empty, so each is inlined and starts a coroutine only for
// work.

inline Task NodeLoop::RunTimersPhase() {
  EnterPhase(Phase::kTimers);
  return timers_->AnyDue() ? timers_->RunDue() : Task::Done();
}

inline Task NodeLoop::RunPendingPhase() {
  EnterPhase(Phase::kPending);
  return io_.HasPending() ? io_.RunPending() : Task::Done();
}

inline Task NodeLoop::RunPollPhase() {
  if (searching()) {
    if (WakeUpWouldShow()) world().NoteHiddenJobsShow();
    Checkpoint();
  }
  EnterPhase(Phase::kPoll);
  if (!TryPoll()) return PauseInPoll();
  const bool has_callbacks = woken_ || !externals_.empty() || main_in_poll_;
  return has_callbacks ? RunPollCallbacks() : Task::Done();
}

inline Task NodeLoop::RunPendingPhaseAgain() {
  return profile_.retries_pending_after_poll && io_.HasPending() ? RetryPending() : Task::Done();
}

inline Task NodeLoop::RunCheckPhase() {
  EnterPhase(Phase::kCheck);
  return NeedsDrain() && DrainsBeforeImmediates() ? DrainAndRunImmediates() : immediates_.RunDue();
}

inline Task NodeLoop::RunClosePhase() {
  EnterPhase(Phase::kClose);
  return io_.HasClosing() ? io_.RunClosing() : Task::Done();
}

// Whether uv_backend_timeout is above 0. Node's idle handle, all that matters of the idle and
// prepare phases, is active while a ref'd immediate is queued.
inline bool NodeLoop::PollMayBlock() const {
  const bool idle_handle_is_active = immediates_.KeepsLoopAlive();
  if (idle_handle_is_active) return false;
  const bool has_something_to_wait_for = held_open_ || HasActiveHandlesOrRequests();
  const bool other_phases_have_work = io_.HasPending() || io_.HasClosing();
  const bool was_asked_to_wake = wake_up_pending_ || !externals_.empty();
  return has_something_to_wait_for && !other_phases_have_work && !was_asked_to_wake;
}

// Whether a script could tell if this poll reported a job that has no callback.
bool NodeLoop::WakeUpWouldShow() const {
  const bool unrefed_immediate_waits = immediates_.live_count() > 0 && PollMayBlock();
  return unrefed_immediate_waits || NeedsDrain() || !ports_.empty();
}

bool NodeLoop::TryPoll() {
  ready_.clear();
  if (main_in_poll_) return true;
  const bool may_block = PollMayBlock();
  if (may_block && (immediates_.live_count() > 0 || NeedsDrain())) {
    world().NoteAssumption(kNoEarlyWakeUp);
  }
  PollRequest request{may_block, std::nullopt};
  if (may_block) request.deadline = timers_->NextDeadline();
  if (!world().Poll(request, cached_clock_, ready_)) return false;
  woken_ = std::exchange(wake_up_pending_, false) || !ready_.empty();
  return true;
}

// An idle hosted loop rests here, so this frame counts towards its memory.
Task NodeLoop::PauseInPoll() {
  do co_await Wait();
  while (!TryPoll());
  co_return co_await RunPollCallbacks();
}

Task NodeLoop::RunPollCallbacks() {
  if (main_in_poll_) co_await RunMain(*std::exchange(main_in_poll_, std::nullopt));
  for (size_t left = externals_.size(); left > 0; --left) {
    const Outcome outcome = co_await Call(CallbackKind::kExternal, externals_.Pop());
    co_await EndScope(outcome);
  }
  // One wake-up serves the thread pool and then the ports, but not a port that opens meanwhile.
  const PortId first_new_port = ports_.next_id();
  if (!ready_.empty()) co_await io_.RunReady(ready_);
  if (woken_ && !ports_.empty()) {
    if (NeedsDrain()) {
      world().NoteGap("V8's own tasks may drain the ticks that a throw left before a message");
    }
    co_await ports_.RunSignalled(first_new_port);
  }
  co_return Outcome::kReturned;
}

Task NodeLoop::RetryPending() {
  for (int retry = 0; retry < kPendingRetries && io_.HasPending(); ++retry) {
    co_await RunPendingPhase();
  }
  co_return Outcome::kReturned;
}

Task NodeLoop::DrainAndRunImmediates() {
  co_await EndScope(Outcome::kReturned);
  co_return co_await immediates_.RunDue();
}

bool NodeLoop::DrainsBeforeImmediates() {
  const CheckEntryDrain drain = profile_.check_entry_drain;
  if (drain == CheckEntryDrain::kEitherWay) return world().Choose(2) == 1;
  return drain == CheckEntryDrain::kAlways;
}

void NodeLoop::PostExternal(CallbackId id) {
  externals_.Push(Enqueue(CallbackKind::kExternal, id, kNoSite));
}

inline bool NodeLoop::HasActiveHandlesOrRequests() const {
  return immediates_.KeepsLoopAlive() || timers_->KeepsLoopAlive() || io_.HasRequests() ||
         ports_.KeepsLoopAlive();
}

bool NodeLoop::HasWork() const {
  return main_in_poll_ || HasActiveHandlesOrRequests() || io_.HasPending() || io_.HasClosing() ||
         !externals_.empty();
}

uint64_t NodeLoop::PendingCount() const {
  return timers_->live_count() + immediates_.live_count() + ticks_.count() + microtask_count() +
         io_.count() + ports_.message_count() + externals_.size();
}

Backlog NodeLoop::backlog() const {
  const bool has_other_work = held_open_ || !externals_.empty() || immediates_.live_count() > 0 ||
                              io_.count() > 0 || io_.HasClosing() || !ports_.empty();
  if (has_other_work || timers_->live_count() > kMostPendingInSnapshot ||
      !timers_->HaveFixedOrder()) {
    return Backlog::kAnything;
  }
  return NeedsDrain() ? Backlog::kTicksAndOrderedTimers : Backlog::kOrderedTimers;
}

void NodeLoop::Checkpoint() {
  if (main_in_poll_ || PendingCount() > kMostPendingInSnapshot) return;
  LoopSnapshot snapshot{.values = {history(), wake_up_pending_}, .times = {}};
  timers_->Snapshot(snapshot);
  immediates_.Snapshot(snapshot);
  ticks_.Snapshot(snapshot);
  io_.Snapshot(snapshot);
  ports_.Snapshot(snapshot);
  guest().AppendLiveTimes(snapshot.times);
  world().Checkpoint(snapshot);

  // Where output does not count, paths also meet if different callbacks have led to one state. The
  // snapshot leans on their history for ports, for ticks, and for the timers of Node 10.
  if (!world().IgnoresOutput() || !world().WantsCheckpoint()) return;
  if (!ports_.empty() || NeedsDrain() || !profile_.drains_between_callbacks) return;
  const std::optional<uint64_t> state = guest().DigestState(snapshot.callbacks);
  if (!state) return;
  snapshot.values.front() = Digest(*state, exit_code());
  snapshot.tickets.clear();
  world().Checkpoint(snapshot);
}

}  // namespace tickwise::engine
