#include "engine/node/timer_pool.h"

#include <algorithm>
#include <cstdint>

namespace tickwise::engine {
namespace {

constexpr size_t kSmallestBlock = 4;
constexpr size_t kLargestBlock = 1 << 17;
// Fewer timers than this fit in the processor's cache wherever they lie.
constexpr size_t kLargeBlock = 1 << 14;
constexpr size_t kDelayGroups = 1024;
constexpr size_t kNeighbours = 16;

}  // namespace

Timer& TimerPool::Take(double delay_ms) {
  Timer* timer = free_;
  if (timer == nullptr) {
    timer = &TakeUnused(delay_ms);
  } else {
    free_ = static_cast<Timer*>(timer->next);
    *timer = Timer();
  }
  timer->delay_ms = delay_ms;
  return *timer;
}

Timer& TimerPool::TakeUnused(double delay_ms) {
  if (set_aside_.empty()) return TakeFromBlock(1).front();
  std::span<Timer>& neighbours = set_aside_[static_cast<uint32_t>(delay_ms) % kDelayGroups];
  if (neighbours.empty()) neighbours = TakeFromBlock(kNeighbours);
  Timer& timer = neighbours.front();
  neighbours = neighbours.subspan(1);
  return timer;
}

std::span<Timer> TimerPool::TakeFromBlock(size_t count) {
  if (blocks_.empty() || blocks_.back().size() + count > blocks_.back().capacity()) {
    const size_t size = blocks_.empty() ? kSmallestBlock : 2 * blocks_.back().capacity();
    blocks_.emplace_back().reserve(std::min(size, kLargestBlock));
    if (size >= kLargeBlock) set_aside_.resize(kDelayGroups);
  }
  BulkVector<Timer>& block = blocks_.back();
  block.resize(block.size() + count);
  return std::span(block).last(count);
}

}  // namespace tickwise::engine
