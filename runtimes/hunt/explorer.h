// The plan for one test's points: which delays to try in each run, the likeliest first. The search
// keeps one for each test, and for each file's points outside tests, on its one thread.
//
// 1. Reach every point with the greatest delay, a few at a time if there are many.
// 2. Try each point alone, since one delay can hide another.
// 3. Try each with less, since a longer delay can hide a failure too.
// 4. Try two or three at random, for failures that need them all.

#pragma once

#include <cstdint>
#include <deque>
#include <random>
#include <set>
#include <vector>

#include "runtimes/hunt/point.h"

namespace tickwise::hunt {

// How much of a plan is wanted. Each includes those before it.
enum class Depth : uint8_t {
  // Step 1, for the first pass of each line.
  kEveryLine,
  kWholePlan,
  // Step 4 goes on for ever.
  kEndless,
};

// The most that a delay at `point` can be.
int MostMsAt(const Point& point, int max_stall_ms);

class Explorer {
 public:
  struct Probe {
    Delays delays;
    Depth depth = Depth::kWholePlan;
    // How often it has been put back.
    int misses = 0;
  };

  // The points are in the order of a run, and outlive this object.
  Explorer(std::vector<const Point*> points, int max_stall_ms, uint64_t seed);

  bool HasWork(Depth depth) const;
  // Requires HasWork(Depth::kEndless).
  Probe Next();
  // For a probe whose test did not get to run.
  void PutBack(Probe probe);

  // From now on, the delays of a probe add up to no more than `ms`.
  void LimitTo(int ms);

 private:
  void PlanGroups(const std::vector<const Point*>& points, Depth depth);
  void PlanSingles();
  Delays RandomMix();
  int RandomMs(int most);

  std::vector<const Point*> points_;
  int max_stall_ms_;
  std::mt19937_64 random_;
  std::deque<Probe> probes_;
  std::set<PointId> planned_alone_;
  bool limited_ = false;
};

}  // namespace tickwise::hunt
