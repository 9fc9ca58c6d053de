#include "engine/node/shared_handle_timers.h"

#include <algorithm>
#include <utility>

#include "engine/node/node_loop.h"

namespace tickwise::engine {
namespace {

Millis DurationOf(const Timer& timer) { return Millis(static_cast<int64_t>(timer.delay_ms)); }

}  // namespace

bool SharedHandleTimers::ByExpiry::operator()(const ListPtr& a, const ListPtr& b) const {
  // The older list wins a tie.
  if (a->serial < b->serial) return world->AtMost(a->expiry, b->expiry);
  return !world->AtMost(b->expiry, a->expiry);
}

SharedHandleTimers::SharedHandleTimers(NodeLoop& loop)
    : Timers(loop), ranking_(ByExpiry{&loop.world()}) {}

void SharedHandleTimers::Clear(TimerId timer) {
  if (!std::exchange(timer->has_callback, false) || timer->destroyed) return;
  if (timer->IsLinked()) loop().NoteCancelled(timer->callback);
  timer->Unlink();
  // Node leaves the emptied list of an unref'd timer in place.
  if (timer->refed) {
    const auto found = lists_.find(DurationOf(*timer).count());
    if (found != lists_.end() && found->second->members.IsEmptyHead()) Delete(*found->second);
  }
  timer->delay_ms = Timer::kUnenrolled;
  Retire(*timer);
}

void SharedHandleTimers::Refresh(TimerId timer, Site site) {
  if (timer->delay_ms < 0) return;
  if (!timer->IsLinked() && timer->has_callback) loop().NoteQueued(timer->kind(), timer->callback);
  Insert(*timer, site);
  if (loop().searching()) loop().world().NoteTimerDue(timer->due);
}

void SharedHandleTimers::SetRef(TimerId timer, bool refed, Site /*site*/) {
  if (std::exchange(timer->refed, refed) == refed || timer->destroyed) return;
  refed ? ++refed_count_ : --refed_count_;
}

void SharedHandleTimers::Insert(Timer& timer, Site site) {
  Append(timer, loop().ReadClock(Moment::Kind::kCall, site));
  if (timer.destroyed && timer.refed) ++refed_count_;
  Revive(timer);
}

void SharedHandleTimers::Append(Timer& timer, Time start) {
  const Millis duration = DurationOf(timer);
  timer.due = start + duration;
  List*& list = lists_[duration.count()];
  if (list == nullptr) {
    const ListPtr created = std::make_shared<List>();
    list = created.get();
    list->members.MakeHead();
    list->duration = duration;
    Rank(created, timer.due);
    if (!next_expiry_ || !loop().world().AtMost(*next_expiry_, timer.due)) {
      next_expiry_ = timer.due;
      handle_deadline_ = loop().cached_clock() + duration;
    }
  }
  timer.MoveToBackOf(list->members);
}

void SharedHandleTimers::Rank(const ListPtr& list, Time expiry) {
  if (list->rank) ranking_.erase(*list->rank);
  list->expiry = expiry;
  list->serial = next_serial_++;
  list->rank = ranking_.insert(ranking_.end(), list);
}

void SharedHandleTimers::Delete(List& list) {
  const std::optional<Ranking::iterator> rank = std::exchange(list.rank, std::nullopt);
  if (!rank) return;
  lists_.erase(list.duration.count());
  ranking_.erase(*rank);
}

void SharedHandleTimers::Retire(Timer& timer) {
  if (!timer.destroyed && timer.refed) --refed_count_;
  Destroy(timer);
}

bool SharedHandleTimers::AnyDue() {
  return handle_deadline_ && loop().world().AtMost(*handle_deadline_, loop().cached_clock());
}

Task SharedHandleTimers::RunDue() {
  do {
    handle_deadline_.reset();
    const Time now = loop().ReadClock(Moment::Kind::kTimersPhase);
    // After a handled throw the pass starts again, with the same `now`.
    for (;;) {
      const Outcome outcome = co_await RunLists(now);
      if (outcome == Outcome::kReturned) break;
      co_await loop().Recover(outcome);
    }
    RestartHandle();
    co_await loop().EndScope(Outcome::kReturned);
  } while (!loop().profile().fixes_due_timer_handles && AnyDue());
  co_return Outcome::kReturned;
}

// Node's processTimers.
Task SharedHandleTimers::RunLists(Time now) {
  next_expiry_.reset();
  for (bool first = true; !ranking_.empty(); first = false) {
    const ListPtr list = *ranking_.begin();
    if (!loop().world().AtMost(list->expiry, now)) {
      next_expiry_ = list->expiry;
      break;
    }
    Outcome outcome = Outcome::kReturned;
    if (!first && loop().NeedsDrain()) outcome = co_await loop().ticks().Drain();
    if (outcome == Outcome::kReturned) outcome = co_await RunList(list, now);
    if (outcome != Outcome::kReturned) co_return outcome;
  }
  co_return Outcome::kReturned;
}

// Node's listOnTimeout.
Task SharedHandleTimers::RunList(ListPtr list, Time now) {
  for (bool first = true; !list->members.IsEmptyHead(); first = false) {
    auto& timer = static_cast<Timer&>(*list->members.next);
    if (!loop().world().AtMost(timer.due, now)) {
      Rank(list, timer.due);
      co_return Outcome::kReturned;
    }
    // Node picks the timer before the drain, so it runs even if a tick refreshes it.
    Pin(timer);
    Outcome outcome = Outcome::kReturned;
    if (!first && loop().NeedsDrain()) outcome = co_await loop().ticks().Drain();
    if (outcome == Outcome::kReturned) {
      timer.Unlink();
      std::optional<Time> start;
      const bool runs = timer.has_callback;
      if (runs) {
        if (timer.repeats) {
          start = loop().ReadClock(Moment::Kind::kIntervalStart, timer.callback.site);
        }
        outcome = co_await loop().Call(timer.kind(), timer.callback);
      }
      if (runs && timer.repeats && timer.delay_ms >= 0) {
        if (!timer.IsLinked()) loop().NoteQueued(timer.kind(), timer.callback);
        Append(timer, start ? *start : loop().ReadClock(Moment::Kind::kTimersPhase));
        if (loop().searching()) loop().world().NoteTimerDue(timer.due);
      } else if (!timer.IsLinked()) {
        Retire(timer);
      }
    }
    Unpin(timer);
    if (outcome != Outcome::kReturned) co_return outcome;
  }
  Delete(*list);
  co_return Outcome::kReturned;
}

void SharedHandleTimers::RestartHandle() {
  if (ranking_.empty() || !next_expiry_) return;
  const Time soonest = loop().cached_clock() + Millis(1);
  handle_deadline_ = loop().world().AtMost(soonest, *next_expiry_) ? *next_expiry_ : soonest;
}

// A list with a later member is ranked again by the clock, and an unref'd timer may never fire.
bool SharedHandleTimers::HaveFixedOrder() const {
  return refed_count_ == live_count() && std::ranges::all_of(ranking_, [](const ListPtr& list) {
           const TimerLink& head = list->members;
           if (head.IsEmptyHead()) return true;
           return head.next == head.previous &&
                  static_cast<const Timer*>(head.next)->due.IsSameAs(list->expiry);
         });
}

void SharedHandleTimers::Snapshot(LoopSnapshot& snapshot) const {
  snapshot.values.push_back(refed_count_);
  for (const std::optional<Time>& time : {next_expiry_, handle_deadline_}) {
    snapshot.values.push_back(time ? 1 : 0);
    if (time) snapshot.times.push_back(*time);
  }
  // Serials only break ties, and the ranking has already done so.
  snapshot.values.push_back(ranking_.size());
  for (const ListPtr& list : ranking_) {
    snapshot.values.push_back(list->duration.count());
    snapshot.times.push_back(list->expiry);
    SnapshotMembers(list->members, snapshot);
  }
}

}  // namespace tickwise::engine
