// Runs one script for the `Sampler`, one run at a time and within its budgets, and turns each run
// into an `Output`. Runs side by side could meet on a port or a file, and print a false order.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "runtimes/hunt/runner.h"
#include "runtimes/hunt/survey.h"
#include "runtimes/sample/sample.h"

namespace tickwise::sample {

struct Budget {
  std::optional<int> runs = std::nullopt;
  absl::Duration time = absl::InfiniteDuration();
  // Polled while a run goes on.
  std::function<bool()> interrupted = [] { return false; };
};

// Its calls fail with CANCELLED once the budget is spent.
class ScriptRuns {
 public:
  ScriptRuns(hunt::Runner& runner, Budget budget);

  // The first runs, which have no delay and list the points. The budget's time starts here.
  absl::StatusOr<std::vector<Output>> TakeSurvey();
  // See RunRequest::thorough.
  absl::StatusOr<Output> Run(const hunt::Delays& delays, bool thorough = false);

  // Gives it the whole budget once more.
  void Renew();
  // From 0 to 1, of the runs or of the time, whichever is more.
  double BudgetSpent() const;
  // An estimate, by both.
  double RunsLeft() const;
  // Why the budget is spent, if it is.
  std::optional<Sample::End> Limit() const;

  int count() const { return count_; }
  const hunt::Survey& survey() const { return survey_; }
  const std::set<hunt::PointId>& reached() const { return reached_; }
  const std::set<std::string>& outside_parties() const { return outside_parties_; }
  // A clause, if this Node takes no delays.
  const std::optional<std::string>& why_not_steered() const { return why_not_steered_; }
  // If the script prints for ever: how many of its lines are kept.
  std::optional<size_t> endless_lines() const { return endless_lines_; }

 private:
  absl::StatusOr<hunt::RunRecord> Perform(const hunt::Delays& delays, bool thorough);
  Output OutputOf(const hunt::Outcome& outcome) const;
  bool IsOutOfTime() const { return absl::Now() - started_ >= budget_.time; }

  hunt::Runner& runner_;
  const Budget budget_;
  absl::Time started_ = absl::Now();
  int count_ = 0;
  int count_at_start_ = 0;
  hunt::Span usual_;
  hunt::Survey survey_;
  std::set<hunt::PointId> reached_;
  std::set<std::string> outside_parties_;
  std::optional<std::string> why_not_steered_;
  std::optional<size_t> endless_lines_;
};

}  // namespace tickwise::sample
