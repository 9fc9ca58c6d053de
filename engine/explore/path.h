// A Path is the decisions of one run of a search. SymbolicWorld asks it each open question, on the
// search's thread. It gives the answers that its deviations prescribe, and the default elsewhere.
// After the last deviation it notes every other feasible answer as a fork, for a later run.
#pragma once

#include <algorithm>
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

// A question, numbered in the order of asking, to which a path does not give the default answer.
struct Deviation {
  uint32_t question = 0;
  int answer = 0;
};

// An answer that a path did not give, left for a later path.
struct Fork {
  Deviation deviation;
  // A lower bound on the stall of any run that gives this answer.
  int64_t stall = 0;
  // See StateTable::Match::kCovered.
  bool is_covered = false;
  // It only tries another value of a clock that the script reads, of which there is no end.
  bool tries_value = false;
  // How many of the subject's tests had ended. The fork cannot change their results.
  int stage = 0;
};

// Something that the model does not cover, and the least stall at which a run meets it.
struct Gap {
  std::string cause;
  int64_t stall = 0;
  // As Fork::stage.
  int stage = 0;
  // The run may differ from a real one from here on. Other gaps only leave runs out.
  bool casts_doubt = false;
};

class Path {
 public:
  // `deviations` are in order, and must outlive the path, as must `states`.
  Path(std::span<const Deviation> deviations, bool is_covered, int64_t max_stall,
       StateTable& states)
      : deviations_(deviations), is_covered_(is_covered), max_stall_(max_stall), states_(states) {}

  // Whether `constraint` holds. The default answer is the present solution's, which adds no stall.
  bool Ask(const StallSolver::Constraint& constraint, bool tries_value = false);
  // One of `count` answers; the default is 0.
  int Choose(int count);
  // True by default. The other answer is a covered fork: it leads to no other order.
  bool TakesShortcut();
  void Require(const StallSolver::Constraint& constraint);
  // Keeps only the first `count` forks.
  void DropForksAfter(size_t count) { forks_.resize(std::min(count, forks_.size())); }

  // Whether the caller should gather the loop's state for Visit, which is costly.
  bool WantsVisit() const;
  void Visit(uint64_t key, std::span<const LiveTime> times);
  void NoteGap(std::string_view cause, bool casts_doubt = false);
  void BeginNextStage() { ++stage_; }
  // Nothing that this path does from here on matters.
  void End() { has_ended_ = true; }

  StallSolver& solver() { return solver_; }
  const StallSolver& solver() const { return solver_; }
  bool has_ended() const { return has_ended_; }
  int stage() const { return stage_; }
  uint32_t question_count() const { return questions_; }
  // Whether max_stall kept it from a run that might have a new order.
  bool met_max_stall() const { return met_max_stall_; }
  const std::vector<Fork>& forks() const { return forks_; }
  const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  bool IsRetracing() const { return !deviations_.empty(); }
  // Counts a question, and gives the answer that the deviations prescribe.
  std::optional<int> NextAnswer();
  void AddFork(int answer, int64_t stall, bool tries_value = false);

  std::span<const Deviation> deviations_;
  const bool is_first_ = deviations_.empty();
  bool is_covered_;
  int64_t max_stall_;
  StateTable& states_;
  StallSolver solver_;
  uint32_t questions_ = 0;
  int stage_ = 0;
  bool has_ended_ = false;
  bool met_max_stall_ = false;
  std::vector<Fork> forks_;
  std::vector<Gap> gaps_;
};

}  // namespace tickwise::engine
