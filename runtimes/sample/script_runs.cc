#include "runtimes/sample/script_runs.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "base/text.h"

namespace tickwise::sample {
namespace {

// Scripts often leave an interval running, which the clock by itself would follow for an hour.
constexpr hunt::Span kBeforeFirstRun = {.real = absl::Seconds(5), .on_clock = absl::Minutes(1)};
constexpr size_t kMostEndlessLines = 50;

}  // namespace

ScriptRuns::ScriptRuns(hunt::Runner& runner, Budget budget)
    : runner_(runner), budget_(std::move(budget)), usual_(kBeforeFirstRun) {}

absl::StatusOr<std::vector<Output>> ScriptRuns::TakeSurvey() {
  Renew();
  std::vector<hunt::Outcome> outcomes;
  while (outcomes.size() < 2) {
    absl::StatusOr<hunt::RunRecord> record = Perform({}, /*thorough=*/outcomes.empty());
    if (absl::IsFailedPrecondition(record.status()) && !why_not_steered_) {
      why_not_steered_ = base::SplitLines(record.status().message()).at(0);
      continue;
    }
    if (absl::IsCancelled(record.status())) break;
    RETURN_IF_ERROR(record.status());
    usual_ = record->span;
    // Most of its real time was the wait to be sure of that.
    if (record->outcome.hangs) usual_.real = record->cpu;
    // Whatever tests it has, the script is judged as a whole.
    record->results.clear();
    survey_.Add(*record);
    outcomes.push_back(std::move(record->outcome));
  }
  // The second run was given up sooner.
  if (outcomes.size() == 2 && outcomes[0].hangs && outcomes[1].hangs) {
    const size_t lines = base::SplitLines(outcomes[1].out).size();
    if (lines < base::SplitLines(outcomes[0].out).size()) {
      endless_lines_ = std::min(lines, kMostEndlessLines);
    }
  }
  std::vector<Output> outputs;
  for (const hunt::Outcome& outcome : outcomes) outputs.push_back(OutputOf(outcome));
  return outputs;
}

absl::StatusOr<Output> ScriptRuns::Run(const hunt::Delays& delays, bool thorough) {
  ASSIGN_OR_RETURN(const hunt::RunRecord record, Perform(delays, thorough && !endless_lines_));
  return OutputOf(record.outcome);
}

absl::StatusOr<hunt::RunRecord> ScriptRuns::Perform(const hunt::Delays& delays, bool thorough) {
  if (Limit()) return absl::CancelledError("the budget is spent");
  hunt::RunRequest request;
  request.delays = delays;
  // As `exec` runs a token with no delays.
  request.survey = delays.empty() && !why_not_steered_;
  request.usual = usual_;
  request.thorough = thorough;
  request.stop = [this] { return budget_.interrupted() || IsOutOfTime(); };
  ASSIGN_OR_RETURN(hunt::RunRecord record, runner_.Run(request));
  if (record.stopped) return absl::CancelledError("the budget is spent");
  ++count_;
  reached_.insert(record.reached.begin(), record.reached.end());
  outside_parties_.insert(record.outside_parties.begin(), record.outside_parties.end());
  return record;
}

Output ScriptRuns::OutputOf(const hunt::Outcome& outcome) const {
  Output output = {.lines = base::SplitLines(outcome.out),
                   .exit_code = outcome.exit_code,
                   .hangs = outcome.hangs,
                   .error = outcome.error};
  if (output.hangs && endless_lines_ && output.lines.size() > *endless_lines_) {
    output.lines.resize(*endless_lines_);
  }
  return output;
}

void ScriptRuns::Renew() {
  started_ = absl::Now();
  count_at_start_ = count_;
}

double ScriptRuns::BudgetSpent() const {
  const double of_time = absl::FDivDuration(absl::Now() - started_, budget_.time);
  if (!budget_.runs) return of_time;
  return std::max(of_time, static_cast<double>(count_ - count_at_start_) / *budget_.runs);
}

double ScriptRuns::RunsLeft() const {
  const double spent = std::max(BudgetSpent(), 1e-9);
  return (count_ - count_at_start_) * (1 - spent) / spent;
}

std::optional<Sample::End> ScriptRuns::Limit() const {
  if (budget_.interrupted()) return Sample::End::kInterrupted;
  if (budget_.runs && count_ - count_at_start_ >= *budget_.runs) return Sample::End::kRunLimit;
  if (IsOutOfTime()) return Sample::End::kTimeLimit;
  return std::nullopt;
}

}  // namespace tickwise::sample
