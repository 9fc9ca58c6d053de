#include "runtimes/hunt/explorer.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <utility>

namespace tickwise::hunt {
namespace {

// Step 1 aims to take this many runs for pauses, and as many for what is late.
constexpr size_t kRunsToReachAll = 6;
// The delays of one test stay well below 2 s, the shortest time-out that a runner has by default.
constexpr int kMostMsInOneTest = 1200;
constexpr size_t kLargestGroup = 6;
constexpr int kMostMisses = 20;

// A line's first pass, then its last, where a chain of timers meets its deadline, then the rest.
std::map<const Point*, size_t> RankPasses(const std::vector<const Point*>& points) {
  using Line = std::tuple<PointKind, std::string, std::string, int>;
  std::map<Line, std::vector<const Point*>> passes;
  for (const Point* point : points) {
    passes[{point->kind, point->type, point->file, point->line}].push_back(point);
  }
  std::map<const Point*, size_t> ranks;
  for (auto& [line, of_line] : passes) {
    if (of_line.size() > 2) std::rotate(of_line.begin() + 1, of_line.end() - 1, of_line.end());
    for (size_t rank = 0; rank < of_line.size(); ++rank) ranks[of_line[rank]] = rank;
  }
  return ranks;
}

}  // namespace

int MostMsAt(const Point& point, int max_stall_ms) {
  // Two clocks that tick apart differ by one tick at most.
  return point.kind == PointKind::kDate ? 1 : max_stall_ms;
}

Explorer::Explorer(std::vector<const Point*> points, int max_stall_ms, uint64_t seed)
    : points_(std::move(points)), max_stall_ms_(max_stall_ms), random_(seed) {
  if (max_stall_ms_ < 1) points_.clear();
  const std::map<const Point*, size_t> ranks = RankPasses(points_);
  std::ranges::stable_sort(
      points_, {}, [&](const Point* point) { return std::pair(ranks.at(point), point->kind); });
  // A small test has all its points in the first step.
  const auto first_step = [&](const Point* point) {
    return ranks.at(point) == 0 || points_.size() <= kRunsToReachAll * kLargestGroup;
  };
  const auto rest = std::ranges::partition_point(points_, first_step);
  PlanGroups({points_.begin(), rest}, Depth::kEveryLine);
  PlanGroups({rest, points_.end()}, Depth::kWholePlan);
  PlanSingles();
}

// Pauses and late things are kept apart, as a pause gives a late thing time to arrive. Neighbours
// go in different groups, as they are the likeliest to race.
void Explorer::PlanGroups(const std::vector<const Point*>& points, Depth depth) {
  if (points.empty()) return;
  std::vector<const Point*> late, pauses, dates;
  for (const Point* point : points) {
    (point->kind == PointKind::kDate ? dates
     : IsPause(point->kind)          ? pauses
                                     : late)
        .push_back(point);
  }
  const size_t largest = std::clamp<size_t>(kMostMsInOneTest / max_stall_ms_, 1, kLargestGroup);
  std::vector<std::pair<size_t, Delays>> groups;
  for (const auto* members : {&pauses, &late, &dates}) {
    // Runs for a file's hooks serve none of its tests, so they are kept few.
    const TestKey& owner = points.front()->owner;
    const bool in_hooks = owner.name.empty() && !owner.IsCommand();
    const size_t wanted = in_hooks ? 1 : members == &dates ? 2 : kRunsToReachAll;
    const size_t count =
        std::max(std::min(members->size(), wanted), (members->size() + largest - 1) / largest);
    for (size_t group = 0; group < count; ++group) {
      Delays delays;
      for (size_t i = group; i < members->size(); i += count) {
        delays[(*members)[i]->id] = MostMsAt(*(*members)[i], max_stall_ms_);
      }
      if (delays.size() == 1) planned_alone_.insert(delays.begin()->first);
      groups.emplace_back(group, std::move(delays));
    }
  }
  std::ranges::stable_sort(groups, {}, &std::pair<size_t, Delays>::first);
  for (auto& [turn, delays] : groups) probes_.push_back({std::move(delays), depth});
}

void Explorer::PlanSingles() {
  for (const Point* point : points_) {
    if (planned_alone_.contains(point->id)) continue;
    probes_.push_back({{{point->id, MostMsAt(*point, max_stall_ms_)}}});
  }
  for (const Point* point : points_) {
    const int most = MostMsAt(*point, max_stall_ms_);
    if (most > 1) probes_.push_back({{{point->id, RandomMs(most / 2)}}});
  }
  const size_t pairs = points_.size() * (points_.size() - 1) / 2;
  for (size_t i = 0; i < std::min(pairs, 2 * points_.size()); ++i) probes_.push_back({RandomMix()});
}

// From 1 to `most`, with more small values than large ones.
int Explorer::RandomMs(int most) {
  const double fraction = std::ldexp(static_cast<double>(random_() >> 11), -53);
  return 1 + static_cast<int>(fraction * fraction * most);
}

Delays Explorer::RandomMix() {
  const int count = std::min(random_() % 4 == 0 ? 3 : 2, max_stall_ms_);
  const bool even = random_() % 2 == 0;
  Delays delays;
  for (int i = 0; i < count; ++i) {
    const Point& point = *points_[random_() % points_.size()];
    const int share = MostMsAt(point, max_stall_ms_ / count);
    delays[point.id] = even ? share : RandomMs(share);
  }
  return delays;
}

bool Explorer::HasWork(Depth depth) const {
  if (depth == Depth::kEndless) return !points_.empty();
  return !probes_.empty() && probes_.front().depth <= depth;
}

Explorer::Probe Explorer::Next() {
  if (probes_.empty()) return {RandomMix(), Depth::kEndless};
  Probe probe = std::move(probes_.front());
  probes_.pop_front();
  return probe;
}

void Explorer::PutBack(Probe probe) {
  if (++probe.misses <= kMostMisses) probes_.push_front(std::move(probe));
}

void Explorer::LimitTo(int ms) {
  if (limited_ && ms >= max_stall_ms_) return;
  limited_ = true;
  max_stall_ms_ = std::min(max_stall_ms_, ms);
  if (ms < 1) points_.clear();
  probes_.clear();
  planned_alone_.clear();
  PlanSingles();
}

}  // namespace tickwise::hunt
