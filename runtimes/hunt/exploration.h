// Spreads the plans of all tests over runs: one run tries the next probe of every test that is not
// under inquiry. The search calls it, on its one thread.

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "runtimes/hunt/explorer.h"
#include "runtimes/hunt/point.h"
#include "runtimes/hunt/survey.h"
#include "runtimes/hunt/trial.h"

namespace tickwise::hunt {

// One of `count` parts of a hunt, which together do it all. Every machine divides it alike.
struct Shard {
  // From 1.
  int index = 1;
  int count = 1;

  // Tests are shared out whole, so that no two shards report the same one. A command with no known
  // runner is in every shard, and its points are shared out.
  bool Has(const TestKey& test) const;
  bool Has(const Point& point) const;
};

class Exploration {
 public:
  using Probes = std::map<TestKey, Explorer::Probe>;

  Exploration(const Survey& survey, Shard shard, int max_stall_ms, uint64_t seed);

  bool HasWork(Depth depth, const std::set<TestKey>& resting) const;

  // Adds the next probes to a mixed run, leaving out the owners in `resting`.
  Probes Fill(PackedRun& run, Depth depth, const std::set<TestKey>& resting);
  void PutBack(const TestKey& owner, Explorer::Probe probe);

  // See Explorer::LimitTo. 0 ends the test's plan.
  void LimitTo(const TestKey& test, int ms);

  void NoteReached(const std::set<PointId>& reached);
  int points() const { return points_; }
  int points_tried() const { return points_ - static_cast<int>(untried_.size()); }

 private:
  const Survey& survey_;
  std::map<TestKey, Explorer> explorers_;
  int points_ = 0;
  std::set<PointId> untried_;
  int runs_filled_ = 0;
};

}  // namespace tickwise::hunt
