#include "engine/node/timers.h"

#include <limits>

#include "engine/node/node_loop.h"
#include "engine/node/waiting.h"

namespace tickwise::engine {

double CoerceDelay(double delay_ms) {
  return delay_ms >= 1 && delay_ms <= std::numeric_limits<int32_t>::max() ? delay_ms : 1;
}

TimerId Timers::Start(double delay_ms, Options options, CallbackId id, Site site) {
  Timer& timer = pool_.Take(CoerceDelay(delay_ms));
  timer.repeats = options.repeats;
  timer.refed = options.refed;
  timer.callback = loop_.Enqueue(timer.kind(), id, site);
  loop_.NoteDelay(timer.delay_ms);
  Insert(timer, site);
  if (loop_.searching()) loop_.world().NoteTimerDue(timer.due);
  return &timer;
}

void Timers::Destroy(Timer& timer) {
  if (timer.destroyed) return;
  timer.destroyed = true;
  --live_count_;
  // The guest may release the timer when it hears of this.
  Pin(timer);
  loop_.guest().OnTimerIdle(timer.callback.id);
  Unpin(timer);
}

void Timers::SnapshotMembers(const TimerLink& list, LoopSnapshot& snapshot) {
  for (const TimerLink* link = list.next; link != &list; link = link->next) {
    const auto& timer = static_cast<const Timer&>(*link);
    snapshot.values.push_back(timer.due_is_rounded ? 2 : 1);
    AddWaiting(timer.callback, snapshot);
    snapshot.times.push_back(timer.due);
  }
  snapshot.values.push_back(0);
}

}  // namespace tickwise::engine
