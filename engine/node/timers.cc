#include "engine/node/timers.h"

#include <algorithm>
#include <cstddef>
#include <limits>

#include "engine/node/node_loop.h"

namespace tickwise {
namespace {

constexpr size_t kSmallestBlock = 4;
constexpr size_t kLargestBlock = 1 << 15;

}  // namespace

double CoerceDelay(double delay_ms) {
  return delay_ms >= 1 && delay_ms <= std::numeric_limits<int32_t>::max() ? delay_ms : 1;
}

TimerId Timers::Start(double delay_ms, Options options, CallbackId id, Site site) {
  Timer& timer = Allocate();
  timer.delay_ms = CoerceDelay(delay_ms);
  timer.repeats = options.repeats;
  timer.refed = options.refed;
  timer.callback = loop_.Enqueue(timer.kind(), id, site);
  Insert(timer, site);
  return &timer;
}

void Timers::Release(TimerId timer) { Unpin(*timer); }

void Timers::Revive(Timer& timer) {
  if (!timer.destroyed) return;
  timer.destroyed = false;
  ++live_count_;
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

void Timers::Unpin(Timer& timer) {
  if (--timer.pins > 0 || !timer.destroyed) return;
  timer.Unlink();
  timer.next = free_;
  free_ = &timer;
}

void Timers::SnapshotMembers(const TimerLink& list, LoopSnapshot& snapshot) {
  for (const TimerLink* link = list.next; link != &list; link = link->next) {
    const auto& timer = static_cast<const Timer&>(*link);
    snapshot.values.push_back(uint64_t{timer.callback.ticket} << 1 |
                              uint64_t{timer.due_is_rounded});
    snapshot.times.push_back(timer.due);
  }
  snapshot.values.push_back(0);
}

Timer& Timers::Allocate() {
  if (free_ != nullptr) {
    Timer& timer = *free_;
    free_ = static_cast<Timer*>(timer.next);
    return timer = Timer();
  }
  if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) {
    const size_t size = blocks_.empty() ? kSmallestBlock : 2 * blocks_.back().size();
    blocks_.emplace_back().reserve(std::min(size, kLargestBlock));
  }
  return blocks_.back().emplace_back();
}

}  // namespace tickwise
