#ifndef TICKWISE_ENGINE_EXPLORE_PATH_H_
#define TICKWISE_ENGINE_EXPLORE_PATH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/explore/stall_solver.h"
#include "engine/explore/state_table.h"

namespace tickwise::engine {

// A question that a path answers otherwise than by default.
struct Deviation {
  uint32_t question = 0;
  int answer = 0;
};

// An answer that a path did not give, left for a later path.
struct Fork {
  Deviation deviation;
  // No run that gives it needs less.
  int64_t stall = 0;
  // See StateTable::Match::kCovered.
  bool is_covered = false;
};

// Why a search cannot speak for all runs from some point on.
struct Gap {
  std::string cause;
  int64_t stall = 0;
};

// The decisions of one run of a search. It follows its deviations, gives the default answer
// elsewhere, and after the last deviation notes each other answer that could be given.
class Path {
 public:
  // `deviations` are in order, and must outlive the path, as must `states`.
  Path(std::span<const Deviation> deviations, bool is_covered, int64_t max_stall,
       StateTable& states)
      : deviations_(deviations), is_covered_(is_covered), max_stall_(max_stall), states_(states) {}

  // Whether `constraint` holds. The default is what the present solution says, which is free.
  bool Ask(const StallSolver::Constraint& constraint);
  // One of `count` answers; the default is 0.
  int Choose(int count);
  void Require(const StallSolver::Constraint& constraint);

  // Whether Visit would be worth preparing for.
  bool WantsVisit() const;
  void Visit(uint64_t key, std::span<const LiveTime> times);
  void NoteGap(std::string_view cause);
  // Nothing that this path does from here on matters.
  void End() { has_ended_ = true; }

  StallSolver& solver() { return solver_; }
  const StallSolver& solver() const { return solver_; }
  bool has_ended() const { return has_ended_; }
  // Whether max_stall kept it from a run that might have a new order.
  bool met_max_stall() const { return met_max_stall_; }
  const std::vector<Fork>& forks() const { return forks_; }
  const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  bool IsRetracing() const { return !deviations_.empty(); }
  // Counts a question, and gives the answer that the deviations prescribe.
  std::optional<int> NextAnswer();
  void AddFork(int answer, int64_t stall);

  std::span<const Deviation> deviations_;
  const bool is_first_ = deviations_.empty();
  bool is_covered_;
  int64_t max_stall_;
  StateTable& states_;
  StallSolver solver_;
  uint32_t questions_ = 0;
  bool has_ended_ = false;
  bool met_max_stall_ = false;
  std::vector<Fork> forks_;
  std::vector<Gap> gaps_;
};

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_EXPLORE_PATH_H_
