#include "engine/explore/frontier.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace tickwise::engine {
namespace {

constexpr size_t kMaxFrontierBytes = 48 << 20;
constexpr size_t kEntryBytes = 64;

size_t BytesOf(const std::vector<Deviation>& deviations) {
  return kEntryBytes + deviations.size() * sizeof(Deviation);
}

}  // namespace

void Frontier::Add(Start start, std::span<const Fork> forks, bool saw_clock) {
  if (forks.empty()) return;
  bytes_ += BytesOf(start.deviations) + forks.size() * kEntryBytes;
  {
    const auto shared = std::make_shared<const std::vector<Deviation>>(std::move(start.deviations));
    for (const Fork& fork : forks) {
      const bool tries_value = start.tries_value || fork.tries_value;
      const bool is_aimed = saw_clock && !tries_value && !fork.is_covered;
      lanes_[{fork.stage, fork.is_covered, is_aimed ? shared->size() + 1 : 0}].emplace(
          std::pair(fork.stall, next_serial_++), Entry{shared, fork.deviation, tries_value});
    }
  }
  while (bytes_ > kMaxFrontierBytes) {
    const auto lane = std::ranges::max_element(
        lanes_, {}, [](const auto& each) { return each.second.rbegin()->first; });
    least_dropped_stall_ = std::min(least_dropped_stall_, lane->second.rbegin()->first.first);
    Remove(lane, std::prev(lane->second.end()));
  }
}

void Frontier::PutBack(Start start) {
  bytes_ += BytesOf(start.deviations) + kEntryBytes;
  lanes_[{start.stage, start.is_covered}].emplace(
      std::pair(start.stall, next_serial_++),
      Entry{std::make_shared<const std::vector<Deviation>>(std::move(start.deviations)),
            std::nullopt, start.tries_value});
}

bool Frontier::Has(Wanted wanted) const {
  return std::ranges::any_of(lanes_, [&](const auto& lane) { return IsWanted(lane, wanted); });
}

Frontier::Start Frontier::Take(Wanted wanted) {
  TakeTurn(wanted);
  const auto lane = std::ranges::min_element(lanes_, {}, [&](const auto& each) {
    const auto& [kind, queue] = each;
    const auto [stall, age] = queue.begin()->first;
    const size_t depth = is_aimed_turn_ && kind.depth > 0 ? kind.depth : SIZE_MAX;
    const bool must_wait = kind.stage != stage_ || !IsWanted(each, wanted);
    return std::tuple(must_wait, depth, stall, kind.is_covered, age);
  });
  const bool is_covered = lane->first.is_covered;
  const int64_t stall = lane->second.begin()->first.first;
  const Entry entry = Remove(lane, lane->second.begin());
  Start start{*entry.before, is_covered, entry.tries_value, stage_, stall};
  if (entry.last) start.deviations.push_back(*entry.last);
  return start;
}

int64_t Frontier::LeastStall(int end) const {
  int64_t least = kEndlessStall;
  for (const auto& [lane, queue] : lanes_) {
    if (lane.stage < end) least = std::min(least, queue.begin()->first.first);
  }
  return least;
}

bool Frontier::IsWanted(const Lanes::value_type& lane, Wanted wanted) {
  return lane.second.begin()->first.first < wanted(lane.first.stage, lane.first.is_covered);
}

void Frontier::TakeTurn(Wanted wanted) {
  const auto is_wanted = [&](const auto& lane) { return IsWanted(lane, wanted); };
  auto next = std::find_if(lanes_.lower_bound({.stage = stage_ + 1}), lanes_.end(), is_wanted);
  if (next == lanes_.end()) {
    next = std::ranges::find_if(lanes_, is_wanted);
    is_aimed_turn_ = !is_aimed_turn_;
  }
  stage_ = next->first.stage;
}

Frontier::Entry Frontier::Remove(Lanes::iterator lane, Queue::iterator entry) {
  Entry removed = std::move(entry->second);
  lane->second.erase(entry);
  if (lane->second.empty()) lanes_.erase(lane);
  bytes_ -= kEntryBytes + (removed.before.use_count() == 1 ? BytesOf(*removed.before) : 0);
  return removed;
}

}  // namespace tickwise::engine
