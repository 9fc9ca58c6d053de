// Looks for the orders that a script prints on a real Node (docs/sampling.md). It tries the delays
// that a hunt would, and has the hunt's `Inquiry` shrink and confirm each new order as if it were a
// failure. `explore`, `check` and `diff` call it, and it does all on the calling thread.

#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "runtimes/hunt/inquiry.h"
#include "runtimes/hunt/runner.h"
#include "runtimes/sample/history.h"
#include "runtimes/sample/sample.h"
#include "runtimes/sample/script_runs.h"

namespace tickwise::sample {

struct SampleOptions {
  // With a number of runs, random mixes of delays follow the plan until those are spent.
  Budget budget = {};
  // Leaves out orders that need more.
  std::optional<int> max_stall_ms = std::nullopt;
  size_t max_orders = 1000;
  // The search ends once it has this output's delays.
  std::optional<Sought> sought = std::nullopt;
  std::function<void(int runs, size_t orders)> show_progress = [](int, size_t) {};
};

class Sampler {
 public:
  Sampler(hunt::Runner& runner, SampleOptions options);

  // Call it once. Fails only if the script cannot be started.
  absl::Status Search();
  Sample Result() const;

  // The rest is for comparing two samplers, after their searches.

  // Makes both ignore the numbers that either does, and renews their budgets.
  void PrepareComparison(Sampler& other);
  bool HasPrinted(const Output& output) const;
  // One more run, which is no part of the result. Fails with CANCELLED once the budget is spent.
  absl::StatusOr<bool> Prints(const Output& output, const hunt::Delays& delays);
  bool takes_delays() const { return !runs_.why_not_steered(); }
  // Whether each point was tried, and equal delays always gave the same order.
  bool IsDependable() const;

 private:
  // One order that was looked into.
  struct Case {
    const Output* output;
    // Absent if no delays gave it every time.
    std::optional<hunt::Delays> cause = std::nullopt;
  };

  absl::Status RunWithNoDelay();
  absl::Status FollowPlan();
  absl::StatusOr<const Output*> Run(const hunt::Delays& delays, bool thorough = false);

  // The run to look into next, if any.
  const History::Run* NextLead() const;
  absl::Status Inquire(const History::Run& lead);
  absl::Status Answer(hunt::Trial& trial, const Output& target, std::set<hunt::Delays>& asked);
  std::set<hunt::PointId> PointsThatNeverGave(const Output& output) const;
  void PlanCombinations(const hunt::Delays& cause);

  bool IsSameOrder(const Output& a, const Output& b) const {
    return history_.KeyOf(a) == history_.KeyOf(b);
  }
  const History::Run* FirstRunWith(const hunt::Delays& delays) const;
  bool AlwaysGave(const hunt::Delays& delays, const Output& output) const;
  bool HasFoundSought() const;
  bool HasTriedEachPointAlone() const;
  std::optional<Order> OrderOf(const History::Run& cheapest) const;
  std::vector<std::string> Notes() const;

  const SampleOptions options_;
  ScriptRuns runs_;
  History history_;
  // In the order of a run.
  std::vector<const hunt::Point*> points_;
  std::vector<Case> cases_;
  std::deque<hunt::Delays> combinations_;
  int longest_delay_ms_ = 0;
  bool prints_by_chance_ = false;
  Sample::End end_ = Sample::End::kDone;
};

}  // namespace tickwise::sample
