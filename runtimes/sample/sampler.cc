// The search. What it found is read out in sampler_result.cc.
#include "runtimes/sample/sampler.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/time/time.h"
#include "base/status_macros.h"
#include "runtimes/hunt/explorer.h"

namespace tickwise::sample {
namespace {

// With no bound, a delay is long enough to outlast the whole script, within these.
constexpr int64_t kLeastLongestDelayMs = 200;
constexpr int64_t kMostLongestDelayMs = 10'000;
constexpr size_t kRunsToTellChance = 5;

}  // namespace

Sampler::Sampler(hunt::Runner& runner, SampleOptions options)
    : options_(std::move(options)), runs_(runner, options_.budget), history_(options_.sought) {}

absl::Status Sampler::Search() {
  absl::Status status = RunWithNoDelay();
  if (status.ok() && !prints_by_chance_) status = FollowPlan();
  if (!absl::IsCancelled(status)) return status;
  end_ = runs_.Limit().value_or(Sample::End::kInterrupted);
  return absl::OkStatus();
}

absl::Status Sampler::RunWithNoDelay() {
  options_.show_progress(0, 0);
  ASSIGN_OR_RETURN(std::vector<Output> outputs, runs_.TakeSurvey());
  for (Output& output : outputs) history_.Add({}, std::move(output));
  // With no tests, the command owns them all.
  for (const auto& [owner, points] : runs_.survey().points_by_owner()) points_ = points;
  if (history_.runs().size() < 2) return absl::CancelledError("the budget is spent");
  // Where no delay can be tried, only repeating shows a race.
  while (history_.runs().size() < kRunsToTellChance &&
         (history_.CheapestRuns().size() > 1 || !takes_delays())) {
    RETURN_IF_ERROR(Run({}).status());
  }
  prints_by_chance_ = history_.EveryRunHasOtherLines();
  return absl::OkStatus();
}

absl::Status Sampler::FollowPlan() {
  const int64_t length_ms = absl::ToInt64Milliseconds(runs_.survey().span().on_clock);
  longest_delay_ms_ = options_.max_stall_ms.value_or(
      static_cast<int>(std::clamp(length_ms + 2, kLeastLongestDelayMs, kMostLongestDelayMs)));
  hunt::Explorer explorer(points_, longest_delay_ms_, /*seed=*/0);
  constexpr hunt::Depth kPlan = hunt::Depth::kWholePlan;
  const hunt::Depth depth = options_.budget.runs ? hunt::Depth::kEndless : kPlan;

  while (true) {
    const bool has_more = !combinations_.empty() || explorer.HasWork(depth);
    const bool is_full = history_.CheapestRuns().size() >= options_.max_orders;
    const bool probing = has_more && !is_full && !HasFoundSought();
    // Single points go first if they can, as they show which are worth trying for an order.
    const bool may_inquire = !probing || HasTriedEachPointAlone() || runs_.BudgetSpent() > 0.5;
    if (const History::Run* lead = may_inquire ? NextLead() : nullptr) {
      RETURN_IF_ERROR(Inquire(*lead));
    } else if (probing) {
      if (combinations_.empty()) combinations_.push_back(explorer.Next().delays);
      const hunt::Delays delays = std::move(combinations_.front());
      combinations_.pop_front();
      // An endless plan may have nothing new left, and must still spend its runs.
      const bool is_due = FirstRunWith(delays) == nullptr || !explorer.HasWork(kPlan);
      if (is_due) RETURN_IF_ERROR(Run(delays).status());
    } else {
      if (has_more && is_full) end_ = Sample::End::kOrderLimit;
      return absl::OkStatus();
    }
  }
}

absl::StatusOr<const Output*> Sampler::Run(const hunt::Delays& delays, bool thorough) {
  options_.show_progress(runs_.count(), history_.CheapestRuns().size());
  ASSIGN_OR_RETURN(Output output, runs_.Run(delays, thorough));
  return &history_.Add(delays, std::move(output));
}

const History::Run* Sampler::NextLead() const {
  std::vector<const History::Run*> leads = history_.CheapestRuns();
  if (HasFoundSought()) {
    std::erase_if(leads, [&](const History::Run* run) { return !history_.IsSought(*run->output); });
  }
  leads.resize(std::min(leads.size(), options_.max_orders));
  const auto lead = std::ranges::find_if(leads, [&](const History::Run* run) {
    return !run->delays.empty() && std::ranges::none_of(cases_, [&](const Case& earlier) {
      return IsSameOrder(*earlier.output, *run->output);
    });
  });
  return lead == leads.end() ? nullptr : *lead;
}

absl::Status Sampler::Inquire(const History::Run& lead) {
  // More runs follow, which may move `lead`.
  const Output& target = *lead.output;
  hunt::InquiryContext context = {.survey = runs_.survey(),
                                  .max_stall_ms = options_.max_stall_ms.value_or(
                                      hunt::TotalMs(lead.delays) + longest_delay_ms_),
                                  .harmless = PointsThatNeverGave(target)};
  hunt::Inquiry inquiry({.test = {}, .result = {}, .delays = lead.delays}, context);
  cases_.push_back({&target});

  std::set<hunt::Delays> asked;
  while (!inquiry.conclusion()) {
    for (hunt::Trial& trial : inquiry.trials()) RETURN_IF_ERROR(Answer(trial, target, asked));
    context.hurry = runs_.RunsLeft() < hunt::kConfirmations + 3;
    inquiry.Resume();
    cases_.back().cause.reset();
    if (inquiry.proven()) cases_.back().cause = inquiry.proven()->delays;
  }
  if (cases_.back().cause) PlanCombinations(*cases_.back().cause);
  return absl::OkStatus();
}

// An earlier run answers a question that is new to the inquiry. When it asks again, it wants to see
// whether the answer holds.
absl::Status Sampler::Answer(hunt::Trial& trial, const Output& target,
                             std::set<hunt::Delays>& asked) {
  const History::Run* earlier =
      asked.insert(trial.delays).second ? FirstRunWith(trial.delays) : nullptr;
  const Output* output = earlier == nullptr ? nullptr : earlier->output;
  if (output == nullptr) {
    ASSIGN_OR_RETURN(output, Run(trial.delays, trial.setting.thorough && !trial.delays.empty()));
  }
  trial.result.emplace().failed = IsSameOrder(*output, target);
  trial.answered = true;
  return absl::OkStatus();
}

std::set<hunt::PointId> Sampler::PointsThatNeverGave(const Output& output) const {
  std::set<hunt::PointId> points;
  for (const hunt::Point* point : points_) points.insert(point->id);
  for (const History::Run& run : history_.runs()) {
    if (!IsSameOrder(*run.output, output)) continue;
    for (const auto& [id, ms] : run.delays) points.erase(id);
  }
  return points;
}

// Two races in one script give an order that takes both, which random mixes seldom hit.
void Sampler::PlanCombinations(const hunt::Delays& cause) {
  for (const Case& other : cases_) {
    hunt::Delays both = other.cause.value_or(cause);
    for (const auto& [id, ms] : cause) both[id] = std::max(both[id], ms);
    if (FirstRunWith(both) == nullptr && !std::ranges::count(combinations_, both)) {
      combinations_.push_back(std::move(both));
    }
  }
}

const History::Run* Sampler::FirstRunWith(const hunt::Delays& delays) const {
  const auto found = std::ranges::find(history_.runs(), delays, &History::Run::delays);
  return found == history_.runs().end() ? nullptr : &*found;
}

bool Sampler::HasFoundSought() const {
  return std::ranges::any_of(
      history_.runs(), [&](const History::Run& run) { return history_.IsSought(*run.output); });
}

bool Sampler::HasTriedEachPointAlone() const {
  std::set<hunt::PointId> tried;
  for (const History::Run& run : history_.runs()) {
    if (run.delays.size() == 1) tried.insert(run.delays.begin()->first);
  }
  return tried.size() == points_.size();
}

void Sampler::PrepareComparison(Sampler& other) {
  history_.AddVaryingShapes(other.history_.varying_shapes());
  other.history_.AddVaryingShapes(history_.varying_shapes());
  runs_.Renew();
  other.runs_.Renew();
}

bool Sampler::HasPrinted(const Output& output) const {
  const History::OrderKey key = history_.KeyOf(output);
  return std::ranges::any_of(
      history_.runs(), [&](const History::Run& run) { return history_.KeyOf(*run.output) == key; });
}

absl::StatusOr<bool> Sampler::Prints(const Output& output, const hunt::Delays& delays) {
  ASSIGN_OR_RETURN(const Output printed, runs_.Run(delays));
  return IsSameOrder(printed, output);
}

}  // namespace tickwise::sample
