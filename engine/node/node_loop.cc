#include "engine/node/node_loop.h"

#include <utility>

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

// Mirrors uv_run. Idle and prepare run no script; the idle handle of immediates only stops poll
// from blocking.
Task NodeLoop::RunLoop() {
  if (!IsAlive()) {
    ReadClock(Moment::Kind::kLoopStart);
    co_return Outcome::kReturned;
  }
  const bool timers_last = profile_.timers_end_iteration;
  if (timers_last && TimersDue()) co_await timers_->RunDue();
  do {
    BeginIteration();
    if (!timers_last && TimersDue()) co_await timers_->RunDue();
    EnterPhase(Phase::kPending);
    if (io_.HasPending()) co_await io_.RunPending();
    if (searching()) Checkpoint();
    while (!Poll()) co_await Wait();
    if (PollHasCallbacks()) co_await RunPollCallbacks();
    if (EnterCheckPhase()) co_await EndScope(Outcome::kReturned);
    for (bool due = immediates_.live_count() > 0; due; due = immediates_.has_outstanding()) {
      const Outcome outcome = co_await immediates_.RunBatch();
      if (NeedsEndScope(outcome)) co_await EndScope(outcome);
    }
    EnterPhase(Phase::kClose);
    if (io_.HasClosing()) co_await io_.RunClosing();
    if (timers_last && TimersDue()) co_await timers_->RunDue();
  } while (IsAlive());
  co_return Outcome::kReturned;
}

bool NodeLoop::TimersDue() {
  // What the loop did while it loaded a module is not part of the run.
  if (main_in_poll_) return false;
  EnterPhase(Phase::kTimers);
  ReadClock(Moment::Kind::kLoopStart);
  return timers_->AnyDue();
}

bool NodeLoop::Poll() {
  EnterPhase(Phase::kPoll);
  ready_.clear();
  if (main_in_poll_) return true;
  const bool may_block = (held_open_ || HasActiveHandlesOrRequests()) &&
                         !immediates_.KeepsLoopAlive() && !io_.HasPending() && !io_.HasClosing() &&
                         externals_.empty() && !wake_up_pending_;
  if (may_block && (immediates_.live_count() > 0 || NeedsDrain())) {
    world().NoteAssumption("a blocking poll does not wake early, which an unref'd immediate shows");
  }
  const std::optional<Time> now = world().Poll({may_block, timers_->NextDeadline()}, ready_);
  if (!now) return false;
  cached_clock_ = *now;
  woken_ = std::exchange(wake_up_pending_, false) || !ready_.empty();
  return true;
}

bool NodeLoop::PollHasCallbacks() const {
  return woken_ || !externals_.empty() || io_.HasPending() || main_in_poll_;
}

Task NodeLoop::RunPollCallbacks() {
  if (main_in_poll_) co_await RunMain(*std::exchange(main_in_poll_, std::nullopt));
  for (size_t left = externals_.size(); left > 0; --left) {
    const Outcome outcome = co_await Call(CallbackKind::kExternal, externals_.Pop());
    if (NeedsEndScope(outcome)) co_await EndScope(outcome);
  }
  // The pool and the ports share one wake-up, which serves them in the order of their making.
  const PortId first_new_port = ports_.next_id();
  if (!ready_.empty()) co_await io_.RunReady(ready_);
  if (woken_ && !ports_.empty()) {
    if (NeedsDrain()) {
      world().NoteGap("V8's own tasks may drain the ticks that a throw left before a message");
    }
    co_await ports_.RunSignalled(first_new_port);
  }
  if (profile_.retries_pending_after_poll) {
    EnterPhase(Phase::kPending);
    for (int retry = 0; retry < kPendingRetries && io_.HasPending(); ++retry) {
      co_await io_.RunPending();
    }
  }
  co_return Outcome::kReturned;
}

bool NodeLoop::EnterCheckPhase() {
  EnterPhase(Phase::kCheck);
  const CheckEntryDrain drain = profile_.check_entry_drain;
  return drain != CheckEntryDrain::kNever && NeedsDrain() &&
         (drain == CheckEntryDrain::kAlways || world().Choose(2) == 1);
}

void NodeLoop::PostExternal(CallbackId id) {
  externals_.Push(Enqueue(CallbackKind::kExternal, id, kNoSite));
}

bool NodeLoop::HasActiveHandlesOrRequests() const {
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

void NodeLoop::Checkpoint() {
  if (main_in_poll_ || PendingCount() > kMostPendingInSnapshot) return;
  LoopSnapshot snapshot{.values = {history(), wake_up_pending_}, .times = {}};
  timers_->Snapshot(snapshot);
  immediates_.Snapshot(snapshot);
  ticks_.Snapshot(snapshot);
  io_.Snapshot(snapshot);
  ports_.Snapshot(snapshot);
  world().Checkpoint(snapshot);
}

}  // namespace tickwise::engine
