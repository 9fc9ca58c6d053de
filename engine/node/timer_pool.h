#ifndef TICKWISE_ENGINE_NODE_TIMER_POOL_H_
#define TICKWISE_ENGINE_NODE_TIMER_POOL_H_

#include <cstddef>
#include <span>
#include <vector>

#include "engine/loop/huge_pages.h"
#include "engine/node/timer.h"

namespace tickwise::engine {

// The memory of a loop's timers, which keep their addresses.
class TimerPool {
 public:
  // A fresh timer with this delay.
  Timer& Take(double delay_ms);
  // Requires that it is in no list.
  void GiveBack(Timer& timer) {
    timer.next = free_;
    free_ = &timer;
  }

 private:
  Timer& TakeUnused(double delay_ms);
  std::span<Timer> Carve(size_t count);

  std::vector<BulkVector<Timer>> blocks_;
  // Timers of one delay fire one after another, so a large pool sets neighbours aside for each.
  std::vector<std::span<Timer>> set_aside_;
  Timer* free_ = nullptr;
};

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_NODE_TIMER_POOL_H_
