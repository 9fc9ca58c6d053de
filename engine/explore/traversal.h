// What the searches for orders and for failures share: running one path after another, with the
// waiting paths, the known states, the budgets and the gaps. Each search owns one, and uses it on
// the calling thread.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/explore/explore.h"
#include "engine/explore/frontier.h"
#include "engine/explore/symbolic_world.h"

namespace tickwise::engine {

class Traversal {
 public:
  using OnEnd =
      absl::FunctionRef<void(const Path& path, const SymbolicWorld& world, const RunResult& run)>;

  // The first two must outlive this.
  Traversal(Subject& subject, const SearchOptions& options, bool ignores_output);

  // Runs a path, and adds its forks to the frontier.
  void RunPath(Frontier::Start start, Observer& observer, OnEnd on_end);
  // From the observer: the running path is of no more interest.
  void AbandonPath();
  // Runs a path once more, and to its end, even if it met another. The search is left as it is,
  // unless the run may not be real: then it restarts.
  void RunAgain(const Frontier::Start& start, OnEnd on_end);

  // Starts the search again in a more careful way. For a run that is wanted but may not be real.
  void Restart(SymbolicWorld::Hurry hurry);

  // After the first path: notes a gap if the script acts otherwise when reads fill its buffers
  // early.
  void DoubtLentBuffers();

  // For a search that ignores the clock's values: gives the script some that are far off, and tells
  // the first stage in which it then acts otherwise.
  std::optional<int> FindStageThatNeedsClock();

  // Whether another path may run. If not, spent_budget says why.
  bool HasBudget();
  void NoteGap(Gap gap);
  std::string WitnessText(Witness witness) const;
  // With the paths and notes so far; `causes` has those of the gaps and of the budget.
  Exploration Summarize() const;

  Frontier& frontier() { return frontier_; }
  const Frontier& frontier() const { return frontier_; }
  // One for each cause, with its least stall and stage.
  const std::vector<Gap>& gaps() const { return gaps_; }
  const std::optional<std::string>& spent_budget() const { return spent_budget_; }
  uint64_t paths() const { return notes_.paths; }
  SymbolicWorld::Hurry hurry() const { return world_options_.hurry; }
  // Whether a path has hurried since the search began, or began again.
  bool has_hurried() const { return has_hurried_; }
  bool met_max_stall() const { return met_max_stall_; }
  // A covered path finds no new order or failure, unless a bound on stall kept the others from it.
  // That can be so below this stall.
  int64_t StallOfCoveredNews() const {
    return met_max_stall_ ? kEndlessStall : assumed_stall_bound_.count();
  }

 private:
  std::string WhyCutShort(const RunResult& run) const;
  // The first stage in which the first path acts otherwise with any of `others` than as usual.
  std::optional<int> FindStageThatDiffers(std::initializer_list<SymbolicWorld::Options> others);
  // A digest for each stage of the first path.
  std::vector<uint64_t> DigestFirstPath(SymbolicWorld::Options options);

  Subject& subject_;
  const SearchOptions& options_;
  SymbolicWorld::Options world_options_;
  const uint32_t fingerprint_;
  RunLimits limits_;
  uint64_t max_paths_;
  StateTable states_;
  Frontier frontier_;
  Path* path_ = nullptr;
  SymbolicWorld* world_ = nullptr;
  std::vector<Gap> gaps_;
  std::optional<std::string> spent_budget_;
  Exploration notes_;
  // The states that were compared in vain.
  int64_t state_debt_ = 0;
  bool has_hurried_ = false;
  bool met_max_stall_ = false;
  bool script_saw_clock_ = false;
  bool has_lent_buffer_ = false;
  Millis assumed_stall_bound_{0};
};

// The Observer of a run whose output does not matter.
class IgnoredOutput final : public Observer {
 public:
  void OnOutput(Stream /*stream*/, std::string_view /*text*/) override {}
};

}  // namespace tickwise::engine
