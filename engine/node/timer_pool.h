// Allocates a loop's Timer objects in blocks, where they keep their addresses, and reuses the freed
// ones. Only Timers calls it, on the thread that drives the loop.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/loop/huge_pages.h"
#include "engine/node/timer.h"

namespace tickwise::engine {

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
  std::span<Timer> TakeFromBlock(size_t count);

  std::vector<BulkVector<Timer>> blocks_;
  // Timers of one delay fire in a row, so a large pool reserves adjacent memory for each delay.
  std::vector<std::span<Timer>> set_aside_;
  Timer* free_ = nullptr;
};

}  // namespace tickwise::engine
