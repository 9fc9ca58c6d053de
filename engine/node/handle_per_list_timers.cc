#include "engine/node/handle_per_list_timers.h"

#include <cmath>

#include "absl/base/casts.h"
#include "engine/node/node_loop.h"

namespace tickwise::engine {
namespace {

// These versions keep the fraction of a delay, but libuv does not.
Millis Floor(double delay_ms) { return Millis(static_cast<int64_t>(delay_ms)); }
Millis Ceil(double delay_ms) { return Floor(std::ceil(delay_ms)); }
bool HasFraction(double delay_ms) { return Floor(delay_ms) != Ceil(delay_ms); }
Time DueRoundedDown(const Timer& timer) { return timer.due - Millis(timer.due_is_rounded ? 1 : 0); }

}  // namespace

bool HandlePerListTimers::ByDeadline::operator()(const HandlePtr& a, const HandlePtr& b) const {
  if (a->start_serial < b->start_serial) return world->AtMost(a->deadline, b->deadline);
  return !world->AtMost(b->deadline, a->deadline);
}

HandlePerListTimers::HandlePerListTimers(NodeLoop& loop)
    : Timers(loop), heap_(ByDeadline{&loop.world()}) {}

void HandlePerListTimers::Clear(TimerId timer) {
  if (!timer->has_callback) return;
  if (!timer->destroyed) loop().NoteCancelled(timer->callback);
  CloseTimer(*timer);
}

void HandlePerListTimers::Refresh(TimerId timer, Site site) {
  if (!loop().profile().has_refresh_and_immediate_ref) return;
  if (const HandlePtr handle = OwnHandle(*timer)) {
    RestartOwnHandle(handle);
  } else if (timer->closed_own_handle) {
    loop().world().NoteGap("a finished unref'd timer is refreshed, which can crash this Node");
  } else if (timer->delay_ms >= 0) {
    if (!timer->IsLinked()) loop().NoteQueued(timer->kind(), timer->callback);
    Insert(*timer, site);
  }
}

void HandlePerListTimers::SetRef(TimerId timer, bool refed, Site site) {
  if (const HandlePtr handle = OwnHandle(*timer)) {
    timer->refed = refed;
    SetHandleRef(*handle, refed);
  } else if (!refed && timer->has_callback) {
    Unref(*timer, site);
  }
}

void HandlePerListTimers::Insert(Timer& timer, Site site) {
  const Time start = loop().ReadClock(Moment::Kind::kCall, site);
  Append(timer, start + Ceil(timer.delay_ms), HasFraction(timer.delay_ms));
}

void HandlePerListTimers::Append(Timer& timer, Time due, bool due_is_rounded) {
  timer.due = due;
  timer.due_is_rounded = due_is_rounded;
  HandlePtr& list = lists_[{timer.refed, timer.delay_ms}];
  if (list == nullptr) {
    list = NewHandle();
    list->delay_ms = timer.delay_ms;
    list->refed = timer.refed;
    StartHandle(list, loop().cached_clock() + Floor(timer.delay_ms));
  }
  timer.MoveToBackOf(list->members);
  Revive(timer);
}

void HandlePerListTimers::Unref(Timer& timer, Site site) {
  const Time now = loop().ReadClock(Moment::Kind::kCall, site);
  if (timer.called && !timer.repeats) {
    Unenroll(timer);
    Destroy(timer);
    return;
  }
  // Snapshots hold no times of finished timers.
  if (timer.destroyed) loop().world().NoteGap("unref() revives an interval that threw");
  HandlePtr handle = TakeHandleOfEmptiedList(timer);
  if (handle == nullptr) handle = NewHandle();
  handle->owner = &timer;
  own_handles_[&timer] = handle;
  timer.refed = false;
  Revive(timer);
  SetHandleRef(*handle, false);
  const Time due = DueRoundedDown(timer);
  StartHandle(handle, loop().world().AtMost(now, due) ? due : now);
}

void HandlePerListTimers::Unenroll(Timer& timer) {
  if (const HandlePtr handle = TakeHandleOfEmptiedList(timer)) CloseHandle(*handle);
  timer.delay_ms = Timer::kUnenrolled;
}

void HandlePerListTimers::CloseTimer(Timer& timer) {
  timer.has_callback = false;
  if (auto own = own_handles_.extract(&timer)) {
    CloseHandle(*own.mapped());
    timer.closed_own_handle = true;
    timer.delay_ms = Timer::kUnenrolled;
  } else if (!timer.closed_own_handle) {
    Unenroll(timer);
  }
  Destroy(timer);
}

// Node's reuse().
HandlePerListTimers::HandlePtr HandlePerListTimers::TakeHandleOfEmptiedList(Timer& timer) {
  timer.Unlink();
  const auto found = lists_.find({true, timer.delay_ms});
  if (found == lists_.end() || !found->second->members.IsEmptyHead()) return nullptr;
  HandlePtr handle = std::move(lists_.extract(found).mapped());
  StopHandle(*handle);
  return handle;
}

HandlePerListTimers::HandlePtr HandlePerListTimers::OwnHandle(const Timer& timer) const {
  const auto found = own_handles_.find(&timer);
  return found == own_handles_.end() ? nullptr : found->second;
}

HandlePerListTimers::HandlePtr HandlePerListTimers::NewHandle() {
  HandlePtr handle = std::make_shared<Handle>();
  handle->members.MakeHead();
  return handle;
}

void HandlePerListTimers::StartHandle(const HandlePtr& handle, Time deadline) {
  StopHandle(*handle);
  handle->deadline = deadline;
  handle->start_serial = next_start_serial_++;
  handle->active = heap_.insert(heap_.end(), handle);
  if (handle->refed) ++refed_active_count_;
}

// Node does not read the clock here, so the delay counts from the last reading.
void HandlePerListTimers::RestartOwnHandle(const HandlePtr& handle) {
  StartHandle(handle, loop().cached_clock() + Floor(handle->owner->delay_ms));
}

void HandlePerListTimers::StopHandle(Handle& handle) {
  const std::optional<Heap::iterator> active = std::exchange(handle.active, std::nullopt);
  if (!active) return;
  if (handle.refed) --refed_active_count_;
  heap_.erase(*active);
}

void HandlePerListTimers::SetHandleRef(Handle& handle, bool refed) {
  if (std::exchange(handle.refed, refed) == refed || !handle.active) return;
  refed ? ++refed_active_count_ : --refed_active_count_;
}

void HandlePerListTimers::CloseHandle(Handle& handle) {
  if (std::exchange(handle.closed, true)) return;
  StopHandle(handle);
  loop().io().CloseWithoutCallback();
}

bool HandlePerListTimers::AnyDue() {
  return !heap_.empty() && loop().world().AtMost((*heap_.begin())->deadline, loop().cached_clock());
}

std::optional<Time> HandlePerListTimers::NextDeadline() const {
  if (heap_.empty()) return std::nullopt;
  return (*heap_.begin())->deadline;
}

Task HandlePerListTimers::RunDue() {
  do {
    co_await Fire(*heap_.begin());
  } while (AnyDue());
  co_return Outcome::kReturned;
}

Task HandlePerListTimers::Fire(HandlePtr handle) {
  StopHandle(*handle);
  // Real Node fires the handle over and over until the clock steps.
  if (std::exchange(handle->spinning, false) &&
      loop().world().AtMost(loop().cached_clock(), handle->deadline)) {
    loop().world().Busy(Millis(1));
  }
  for (;;) {
    Task task = handle->owner != nullptr ? RunUnrefdHandle(handle) : RunList(handle);
    const Outcome outcome = co_await task;
    co_await loop().EndScope(outcome);
    // Node 10 calls again after a throw, for the rest of the list.
    if (outcome == Outcome::kReturned || handle->owner != nullptr ||
        loop().profile().resumes_in_a_tick) {
      co_return Outcome::kReturned;
    }
  }
}

Task HandlePerListTimers::Resume(uint32_t list) {
  const HandlePtr handle = std::move(resumptions_.extract(list).mapped());
  if (handle->owner == nullptr) co_return co_await RunList(handle);
  loop().world().NoteGap("a timer takes over the handle of a list that threw");
  co_return Outcome::kReturned;
}

// Node's listOnTimeout.
Task HandlePerListTimers::RunList(HandlePtr list) {
  if (std::exchange(list->waits_for_tick, false)) {
    ResumeInTick(list);
    co_return Outcome::kReturned;
  }
  const Time now = loop().ReadClock(Moment::Kind::kTimersPhase);
  const std::pair key(list->refed, list->delay_ms);
  while (!list->members.IsEmptyHead()) {
    auto& timer = static_cast<Timer&>(*list->members.next);
    if (!loop().world().AtMost(timer.due, now)) {
      RestartForNextTimer(list, timer);
      co_return Outcome::kReturned;
    }
    timer.Unlink();
    Pin(timer);
    Outcome outcome = Outcome::kReturned;
    if (timer.has_callback) {
      timer.called = true;
      outcome = co_await RunTimer(timer, /*has_start=*/false);
    }
    if (!timer.IsLinked() && !own_handles_.contains(&timer)) Destroy(timer);
    Unpin(timer);
    if (outcome == Outcome::kReturned) continue;
    if (loop().profile().resumes_in_a_tick) {
      for (auto longer = lists_.upper_bound(key);
           longer != lists_.end() && longer->first.first == key.first; ++longer) {
        longer->second->waits_for_tick = true;
      }
      ResumeInTick(list);
    }
    co_return outcome;
  }
  if (const auto found = lists_.find(key); found != lists_.end() && found->second == list) {
    lists_.erase(found);
  }
  if (list->owner == nullptr) CloseHandle(*list);
  co_return Outcome::kReturned;
}

// Node's unrefdHandle.
Task HandlePerListTimers::RunUnrefdHandle(HandlePtr handle) {
  Timer& timer = *handle->owner;
  const bool is_node8 = loop().profile().resumes_in_a_tick;
  if (!is_node8) loop().ReadClock(Moment::Kind::kTimersPhase);
  Pin(timer);
  Outcome outcome = Outcome::kReturned;
  if (timer.has_callback) outcome = co_await RunTimer(timer, /*has_start=*/true);
  const bool skips_close = is_node8 && outcome != Outcome::kReturned;
  if (!skips_close && (!timer.repeats || !timer.has_callback)) CloseTimer(timer);
  Unpin(timer);
  co_return outcome;
}

Task HandlePerListTimers::RunTimer(Timer& timer, bool has_start) {
  if (timer.repeats && !has_start && loop().profile().interval_counts_from_start) {
    loop().ReadClock(Moment::Kind::kIntervalStart, timer.callback.site);
  }
  const Time start = loop().cached_clock();
  const Outcome outcome = co_await loop().Call(timer.kind(), timer.callback);
  if (outcome == Outcome::kReturned && timer.repeats && timer.delay_ms >= 0) Rearm(timer, start);
  co_return outcome;
}

void HandlePerListTimers::Rearm(Timer& timer, Time start) {
  if (!timer.IsLinked()) loop().NoteQueued(timer.kind(), timer.callback);
  if (const HandlePtr handle = OwnHandle(timer)) return RestartOwnHandle(handle);
  const Time now = loop().ReadClock(Moment::Kind::kTimersPhase);
  const Time due =
      (loop().profile().interval_counts_from_start ? start : now) + Ceil(timer.delay_ms);
  if (loop().world().AtMost(due, now)) {
    Append(timer, now + Millis(1), /*due_is_rounded=*/false);
  } else {
    Append(timer, due, HasFraction(timer.delay_ms));
  }
}

void HandlePerListTimers::RestartForNextTimer(const HandlePtr& list, const Timer& next) {
  World& world = loop().world();
  const Time now = loop().ReadClock(Moment::Kind::kTimersPhase);
  const Time due = DueRoundedDown(next);
  // With exactly no time left, Node 8 restarts with no delay and Node 10 with 1 ms.
  const bool zero_stays = next.due_is_rounded || loop().profile().resumes_in_a_tick;
  if (!world.AtMost(zero_stays ? now : now + Millis(1), due)) {
    return StartHandle(list, now + Millis(1));
  }
  list->spinning = next.due_is_rounded && world.AtMost(due, now);
  StartHandle(list, due);
}

void HandlePerListTimers::ResumeInTick(const HandlePtr& list) {
  resumptions_[next_resumption_] = list;
  loop().ticks().AddTimerListResumption(next_resumption_++);
}

void HandlePerListTimers::Snapshot(LoopSnapshot& snapshot) const {
  const auto add = [&snapshot](const Handle& handle) {
    snapshot.values.insert(
        snapshot.values.end(),
        {absl::bit_cast<uint64_t>(handle.delay_ms),
         handle.owner != nullptr && !handle.closed ? handle.owner->callback.ticket : 0,
         handle.refed, handle.closed, handle.waits_for_tick, handle.spinning});
    SnapshotMembers(handle.members, snapshot);
  };
  snapshot.values.insert(snapshot.values.end(), {heap_.size(), resumptions_.size()});
  for (const HandlePtr& handle : heap_) {
    add(*handle);
    snapshot.times.push_back(handle->deadline);
  }
  for (const auto& [id, list] : resumptions_) add(*list);
}

}  // namespace tickwise::engine
