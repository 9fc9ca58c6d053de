#include "engine/browser/page_timers.h"

#include <algorithm>
#include <cmath>

#include "engine/browser/browser_loop.h"

namespace tickwise::engine {
namespace {

constexpr int kDeepestUnclamped = 5;
constexpr Millis kClampedDelay{4};
// Each point of its grid that an interval may have missed splits a search, so there is an end.
constexpr int kMostMissedPeriods = 2;

}  // namespace

// Web IDL's conversion to `long`, which wraps; a negative result counts as zero.
Millis PageDelay(double delay_ms) {
  if (!std::isfinite(delay_ms)) return Millis(0);
  const auto wrapped = static_cast<int32_t>(static_cast<int64_t>(std::fmod(delay_ms, 0x1p32)));
  return Millis(std::max(wrapped, 0));
}

uint32_t PageTimers::Start(double delay_ms, bool repeats, CallbackId callback, Site site) {
  const Callback queued =
      loop_.Enqueue(repeats ? CallbackKind::kInterval : CallbackKind::kTimeout, callback, site);
  Timer& timer = timers_[queued.ticket];
  timer.callback = queued;
  timer.repeats = repeats;
  timer.rank = {.started = ++starts_, .delay = PageDelay(delay_ms)};
  Nesting outer = running_;
  if (loop_.event().kind == CallbackKind::kMicrotask) outer.standard = 0;
  Nest(timer, outer);
  loop_.NoteDelay(static_cast<double>(timer.rank.delay.count()));
  if (timer.rank.delay > Millis(0)) {
    timer.deadline = loop_.world().ReadClock({.site = site}) + timer.rank.delay;
    if (loop_.searching()) loop_.world().NoteTimerDue(timer.deadline);
  }
  Queue(timer);
  return queued.ticket;
}

void PageTimers::Nest(Timer& timer, Nesting outer) {
  timer.nesting = {.standard = std::min(outer.standard, kDeepestUnclamped) + 1,
                   .chromium = std::min(outer.chromium, kDeepestUnclamped) + 1};
  if (timer.rank.delay >= kClampedDelay || outer.chromium <= kDeepestUnclamped) return;
  if (outer.standard > kDeepestUnclamped ||
      !loop_.FollowsStandard(BrowserLoop::Dispute::kNestingInMicrotasks)) {
    timer.rank.delay = kClampedDelay;
  }
}

void PageTimers::Queue(Timer& timer) {
  const PageTask task{TaskSource::kTimer,
                      timer.repeats ? CallbackKind::kInterval : CallbackKind::kTimeout,
                      timer.callback, &timer.rank};
  timer.task =
      timer.rank.delay == Millis(0) ? tasks_.Add(task) : tasks_.AddAt(timer.deadline, task);
}

void PageTimers::Clear(uint32_t id) {
  const auto found = timers_.find(id);
  if (found == timers_.end()) return;
  const Timer& timer = found->second;
  if (timer.task) {
    tasks_.Cancel(*timer.task);
    loop_.NoteCancelled(timer.callback);
  }
  loop_.guest().OnTimerIdle(timer.callback.id);
  timers_.erase(found);
}

std::optional<Time> PageTimers::Deadline(uint32_t id) const {
  const auto found = timers_.find(id);
  if (found == timers_.end() || found->second.rank.delay == Millis(0)) return std::nullopt;
  return found->second.deadline;
}

void PageTimers::BeginTask(uint32_t id) {
  Timer& timer = timers_.at(id);
  timer.task.reset();
  running_ = timer.nesting;
  if (timer.repeats) Repeat(timer);
}

// Chromium queues the next run before the callback, on the interval's grid. The standard's run,
// one period after the callback, is never earlier, so it is this one with some stall.
void PageTimers::Repeat(Timer& timer) {
  const Millis period = timer.rank.delay;
  Nest(timer, running_);
  if (timer.rank.delay > Millis(0)) {
    const Time now = loop_.world().ReadClock({Moment::Kind::kIntervalStart, timer.callback.site});
    const Time next = period > Millis(0) ? NextOnGrid(timer.deadline, period, now) : now;
    timer.deadline = next + (timer.rank.delay - period);
  }
  Queue(timer);
}

Time PageTimers::NextOnGrid(Time last, Millis period, Time now) {
  World& world = loop_.world();
  Time next = last;
  for (int missed = 0; missed <= kMostMissedPeriods; ++missed) {
    next = next + period;
    if (!world.AtMost(next, now)) return next;
    // Within one millisecond, the point may still be ahead.
    if (world.AtMost(now, next)) return world.Choose(2) == 0 ? next + period : next;
  }
  // It is somewhere between these two.
  return world.Choose(2) == 0 ? now + period : now;
}

void PageTimers::EndTask(uint32_t id) {
  running_ = {};
  const auto found = timers_.find(id);
  if (found == timers_.end()) return;
  Timer& timer = found->second;
  if (timer.repeats) {
    timer.rank.started = ++starts_;
    loop_.NoteQueued(CallbackKind::kInterval, timer.callback);
  } else {
    Clear(id);
  }
}

void PageTimers::Snapshot(LoopSnapshot& snapshot) const {
  for (const auto& [id, timer] : timers_) {
    snapshot.values.push_back(timer.rank.delay.count());
    // The grid still counts once the interval is ready.
    if (timer.repeats && timer.rank.delay > Millis(0)) snapshot.times.push_back(timer.deadline);
  }
}

}  // namespace tickwise::engine
