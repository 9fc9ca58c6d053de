#include "engine/explore/frontier.h"

#include <algorithm>
#include <iterator>

namespace tickwise::engine {
namespace {

constexpr size_t kMaxFrontierBytes = 48 << 20;
constexpr size_t kEntryBytes = 64;

size_t BytesOf(const std::vector<Deviation>& deviations) {
  return kEntryBytes + deviations.size() * sizeof(Deviation);
}

}  // namespace

void Frontier::Add(std::vector<Deviation> deviations, std::span<const Fork> forks) {
  if (forks.empty()) return;
  bytes_ += BytesOf(deviations) + forks.size() * kEntryBytes;
  {
    const auto shared = std::make_shared<const std::vector<Deviation>>(std::move(deviations));
    for (const Fork& fork : forks) {
      Queue& queue = fork.is_covered ? covered_ : open_;
      queue.emplace(std::pair(fork.stall, next_serial_++), Entry{shared, fork.deviation});
    }
  }
  while (bytes_ > kMaxFrontierBytes) {
    const bool drops_open =
        covered_.empty() || (!open_.empty() && open_.rbegin()->first > covered_.rbegin()->first);
    Queue& queue = drops_open ? open_ : covered_;
    least_dropped_stall_ = std::min(least_dropped_stall_, queue.rbegin()->first.first);
    Remove(queue, std::prev(queue.end()));
  }
}

Frontier::Start Frontier::TakeCheapest(bool includes_covered) {
  const bool is_covered = includes_covered && LeastStallOf(covered_) < LeastStallOf(open_);
  Queue& queue = is_covered ? covered_ : open_;
  const Entry entry = Remove(queue, queue.begin());
  Start start{*entry.before, is_covered};
  start.deviations.push_back(entry.last);
  return start;
}

int64_t Frontier::LeastStall() const {
  return std::min(LeastStallOf(open_), LeastStallOf(covered_));
}

int64_t Frontier::LeastStallOf(const Queue& queue) {
  return queue.empty() ? kEndlessStall : queue.begin()->first.first;
}

Frontier::Entry Frontier::Remove(Queue& queue, Queue::iterator entry) {
  Entry removed = std::move(entry->second);
  queue.erase(entry);
  bytes_ -= kEntryBytes + (removed.before.use_count() == 1 ? BytesOf(*removed.before) : 0);
  return removed;
}

}  // namespace tickwise::engine
