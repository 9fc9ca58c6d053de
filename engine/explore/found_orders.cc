#include "engine/explore/found_orders.h"

#include <algorithm>
#include <functional>
#include <string>

#include "engine/world/random.h"

namespace tickwise::engine {
namespace {

constexpr size_t kMaxHeldBytes = 48 << 20;

uint64_t DigestOf(const Order& order) {
  uint64_t digest = Digest(order.lines.size(), order.exit_code);
  for (const std::string& line : order.lines)
    digest = Digest(digest, std::hash<std::string>()(line));
  return digest;
}

size_t SizeOf(const Order& order) {
  size_t bytes = 2 * sizeof(Order) + order.witness.size() + order.reason.size();
  for (const Condition& condition : order.conditions) {
    bytes += sizeof(Condition) + condition.text.size();
  }
  if (order.error) bytes += order.error->message.size();
  for (const std::string& line : order.lines) bytes += sizeof(std::string) + line.size();
  return bytes;
}

}  // namespace

bool FoundOrders::Knows(const Order& order) const {
  const uint64_t digest = DigestOf(order);
  return ranks_.contains(digest) || taken_.contains(digest);
}

bool FoundOrders::Wants(const Order& order) const {
  const uint64_t digest = DigestOf(order);
  const auto held = ranks_.find(digest);
  return held == ranks_.end() ? !taken_.contains(digest) : order.stall.count() < held->second.first;
}

void FoundOrders::Hold(Order order) {
  const uint64_t digest = DigestOf(order);
  if (const auto held = ranks_.find(digest); held != ranks_.end()) Remove(held->second);
  const Rank rank(order.stall.count(), next_serial_++);
  bytes_ += SizeOf(order);
  ranks_[digest] = rank;
  held_.emplace(rank, std::move(order));
  while (bytes_ > kMaxHeldBytes && held_.size() > 1) {
    least_dropped_stall_ = std::min(least_dropped_stall_, held_.rbegin()->first.first);
    Remove(held_.rbegin()->first);
  }
}

Order FoundOrders::TakeCheapest() {
  Order order = Remove(held_.begin()->first);
  taken_.insert(DigestOf(order));
  return order;
}

Order FoundOrders::Remove(Rank rank) {
  Order order = std::move(held_.extract(rank).mapped());
  ranks_.erase(DigestOf(order));
  bytes_ -= SizeOf(order);
  return order;
}

}  // namespace tickwise::engine
