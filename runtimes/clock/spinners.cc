#include "runtimes/clock/spinners.h"

#include <utility>

namespace tickwise::shared_clock {
namespace {

constexpr Nanos kFreeWork = std::chrono::seconds(1);
// The thread may be waiting for a time, which a step overshoots by up to this.
constexpr Nanos kLongestStep = 25 * kMillisecond;

}  // namespace

void Spinners::Watch(ProcessTree& tree, Nanos period) {
  std::erase_if(spinning_, [this](ThreadId id) { return TurnsOf(id) != stretches_[id].turns; });
  const Nanos now = RealTime(CLOCK_MONOTONIC);
  if (next_search_ == Nanos(0)) next_search_ = now + period;
  if (now < next_search_) return;
  next_search_ = now + period;

  const std::map<ThreadId, Stretch> earlier = std::exchange(stretches_, {});
  const std::set<ThreadId> were_spinning = std::exchange(spinning_, {});
  for (const ThreadId id : tree.ListThreads()) {
    const Nanos cpu_time = CpuTimeOf(id.pid, id.thread);
    Stretch stretch{.turns = TurnsOf(id), .paid_until = cpu_time + kFreeWork};
    if (const auto old = earlier.find(id);
        old != earlier.end() && old->second.turns == stretch.turns) {
      stretch = old->second;
      if (cpu_time >= stretch.paid_until || were_spinning.contains(id)) spinning_.insert(id);
    }
    stretches_[id] = stretch;
  }
}

void Spinners::Reset() {
  stretches_.clear();
  spinning_.clear();
  next_search_ = Nanos(0);
}

Nanos Spinners::Spend(Nanos wanted) {
  Nanos earned{0};
  for (const ThreadId id : spinning_) {
    Stretch& stretch = stretches_[id];
    const Nanos cpu_time = CpuTimeOf(id.pid, id.thread);
    // It has stopped spinning, and is now at work like any other.
    if (TurnsOf(id) != stretch.turns) return Nanos(0);
    stretch.paid_until = std::max(stretch.paid_until, cpu_time - kLongestStep);
    earned = std::max(earned, cpu_time - stretch.paid_until);
  }
  const Nanos spent = std::min(wanted, WholeMilliseconds(earned));
  for (const ThreadId id : spinning_) stretches_[id].paid_until += spent;
  return spent;
}

uint64_t Spinners::TurnsOf(ThreadId id) const {
  uint64_t turns = 0;
  for (const Thread& thread : clock_.threads.entries()) {
    if (thread.owner == id.thread) turns += thread.turns;
  }
  return turns;
}

}  // namespace tickwise::shared_clock
