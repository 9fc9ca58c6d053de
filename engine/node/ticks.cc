#include "engine/node/ticks.h"

#include <optional>
#include <utility>

#include "engine/node/node_loop.h"

namespace tickwise::engine {

bool Ticks::Add(CallbackId id, Site site) {
  if (loop_.exiting()) return false;
  queue_.Push({Tick::Kind::kGuest, loop_.Enqueue(CallbackKind::kNextTick, id, site)});
  return true;
}

void Ticks::NoteRejection() {
  if (!loop_.profile().rejection_queues_a_tick || std::exchange(has_microtasks_tick_, true)) return;
  queue_.Push({Tick::Kind::kMicrotasks, {}});
}

void Ticks::AddTimerListResumption(uint32_t list) {
  if (!loop_.exiting()) queue_.Push({Tick::Kind::kTimerList, {.id = list}});
}

void Ticks::AddImmediatesResumption() {
  if (!loop_.exiting()) queue_.Push({Tick::Kind::kImmediates, {}});
}

// Node's processTicksAndRejections.
Task Ticks::Drain() {
  bool reported = false;
  do {
    while (!queue_.empty()) {
      const Tick tick = queue_.Pop();
      Outcome outcome = Outcome::kReturned;
      if (tick.kind == Tick::Kind::kGuest) {
        outcome = co_await loop_.Call(CallbackKind::kNextTick, tick.callback);
      } else {
        outcome = co_await RunInternalTick(tick);
      }
      if (outcome != Outcome::kReturned) co_return outcome;
    }
    reported = false;
    if (!loop_.HasMicrotasks()) break;
    co_await RunMicrotasks();
    if (!queue_.empty() && !loop_.profile().rejection_queues_a_tick) continue;
    const Outcome outcome = co_await ReportRejections(reported);
    if (outcome != Outcome::kReturned) co_return outcome;
  } while (!queue_.empty() || reported);
  co_return Outcome::kReturned;
}

Task Ticks::RunMicrotasks() {
  while (const std::optional<Callback> job = loop_.NextMicrotask()) {
    const Outcome outcome = co_await loop_.Call(CallbackKind::kMicrotask, *job);
    // V8 catches the throw, so the microtasks go on.
    if (outcome != Outcome::kReturned) co_await loop_.Recover(outcome);
  }
  co_return Outcome::kReturned;
}

Task Ticks::ReportRejections(bool& reported) {
  while (const std::optional<Callback> event = loop_.guest().NextRejectionEvent()) {
    reported = true;
    const Outcome outcome = co_await loop_.Call(CallbackKind::kRejection, *event);
    if (outcome == Outcome::kRaised) {
      co_await loop_.Recover(outcome);
    } else if (outcome != Outcome::kReturned) {
      co_return outcome;
    }
  }
  co_return Outcome::kReturned;
}

Task Ticks::RunInternalTick(Tick tick) {
  if (tick.kind == Tick::Kind::kTimerList)
    co_return co_await loop_.timers().Resume(tick.callback.id);
  if (tick.kind == Tick::Kind::kImmediates) co_return co_await loop_.immediates().Resume();
  has_microtasks_tick_ = false;
  co_await RunMicrotasks();
  bool reported = false;
  Outcome outcome = Outcome::kReturned;
  if (queue_.empty()) outcome = co_await ReportRejections(reported);
  if (outcome == Outcome::kReturned && (reported || !queue_.empty())) NoteRejection();
  co_return outcome;
}

void Ticks::Snapshot(LoopSnapshot& snapshot) const {
  snapshot.values.push_back(queue_.size());
  for (const Tick& tick : queue_) {
    snapshot.values.push_back(static_cast<uint64_t>(tick.kind) << 32 | tick.callback.ticket);
  }
}

}  // namespace tickwise::engine
