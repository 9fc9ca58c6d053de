#include "runtimes/hunt/exploration.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"

namespace tickwise::hunt {
namespace {

// The same in every process, as absl::Hash is not.
uint32_t HashOf(std::string_view text) { return static_cast<uint32_t>(absl::ComputeCrc32c(text)); }
uint32_t HashOf(const TestKey& test) { return HashOf(absl::StrCat(test.file, "\n", test.name)); }

bool IsIn(const Shard& shard, uint32_t hash) {
  // A checksum's low bits follow those of its text too closely.
  constexpr uint32_t kGoldenRatio = 0x9e3779b1;
  return static_cast<int>((uint64_t{hash * kGoldenRatio} * shard.count) >> 32) == shard.index - 1;
}

}  // namespace

bool Shard::Has(const TestKey& test) const { return test.IsCommand() || IsIn(*this, HashOf(test)); }

bool Shard::Has(const Point& point) const {
  return point.owner.IsCommand() ? IsIn(*this, HashOf(point.id)) : Has(point.owner);
}

Exploration::Exploration(const Survey& survey, Shard shard, int max_stall_ms, uint64_t seed)
    : survey_(survey) {
  for (const auto& [owner, all] : survey.points_by_owner()) {
    if (survey.IsBroken(owner)) continue;
    std::vector<const Point*> points;
    for (const Point* point : all) {
      if (!shard.Has(*point)) continue;
      points.push_back(point);
      untried_.insert(point->id);
    }
    explorers_.try_emplace(owner, std::move(points), max_stall_ms, seed + HashOf(owner));
  }
  points_ = static_cast<int>(untried_.size());
}

bool Exploration::HasWork(Depth depth, const std::set<TestKey>& resting) const {
  return std::ranges::any_of(explorers_, [&](const auto& entry) {
    return !resting.contains(entry.first) && entry.second.HasWork(depth);
  });
}

Exploration::Probes Exploration::Fill(PackedRun& run, Depth depth,
                                      const std::set<TestKey>& resting) {
  std::set<std::string> with_tests, with_hooks;
  for (const auto& [owner, explorer] : explorers_) {
    if (resting.contains(owner) || !explorer.HasWork(depth)) continue;
    (owner.name.empty() ? with_hooks : with_tests).insert(owner.file);
  }
  // A delay outside tests, as in a hook, touches every test of its file, so the two take turns.
  const bool turn_of_hooks = ++runs_filled_ % 3 == 0;
  std::erase_if(with_hooks, [&](const std::string& file) {
    if (!survey_.IsTestFile(file))
      return !run.trials.empty() || !(turn_of_hooks || with_tests.empty());
    return run.files.contains(file) || (!turn_of_hooks && with_tests.contains(file));
  });

  Probes probes;
  for (auto& [owner, explorer] : explorers_) {
    if (resting.contains(owner) || !explorer.HasWork(depth)) continue;
    if (owner.name.empty() != with_hooks.contains(owner.file)) continue;
    const Explorer::Probe& probe = probes[owner] = explorer.Next();
    run.delays.insert(probe.delays.begin(), probe.delays.end());
    run.files.insert(owner.file);
  }
  return probes;
}

void Exploration::PutBack(const TestKey& owner, Explorer::Probe probe) {
  explorers_.at(owner).PutBack(std::move(probe));
}

void Exploration::LimitTo(const TestKey& test, int ms) {
  const auto found = explorers_.find(test);
  if (found != explorers_.end()) found->second.LimitTo(ms);
}

void Exploration::NoteReached(const std::set<PointId>& reached) {
  for (const PointId& id : reached) untried_.erase(id);
}

}  // namespace tickwise::hunt
