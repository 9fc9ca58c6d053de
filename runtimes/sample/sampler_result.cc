// Reads the orders out of a `Sampler`'s runs and inquiries.
#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "runtimes/hunt/token.h"
#include "runtimes/sample/sampler.h"

namespace tickwise::sample {

Sample Sampler::Result() const {
  Sample sample;
  for (const History::Run* run : history_.CheapestRuns()) {
    if (std::optional<Order> order = OrderOf(*run)) sample.orders.push_back(*std::move(order));
  }
  std::ranges::stable_sort(sample.orders, {},
                           [](const Order& order) { return hunt::TotalMs(order.delays); });
  sample.end = end_;
  if (sample.orders.size() > options_.max_orders) {
    sample.orders.resize(options_.max_orders);
    sample.end = Sample::End::kOrderLimit;
  }
  sample.runs = runs_.count();
  sample.points = static_cast<int>(points_.size());
  for (const hunt::Point* point : points_) {
    if (runs_.reached().contains(point->id)) ++sample.points_tried;
  }
  sample.longest_delay_ms = longest_delay_ms_;
  sample.notes = Notes();
  return sample;
}

std::optional<Order> Sampler::OrderOf(const History::Run& cheapest) const {
  const History::Run* best = &cheapest;
  bool confirmed = best->delays.empty() && AlwaysGave({}, *best->output);
  for (const Case& known : cases_) {
    if (cheapest.delays.empty() || !known.cause || !IsSameOrder(*known.output, *best->output)) {
      continue;
    }
    if (!AlwaysGave(*known.cause, *best->output)) continue;
    if (confirmed && hunt::TotalMs(*known.cause) >= hunt::TotalMs(best->delays)) continue;
    best = FirstRunWith(*known.cause);
    confirmed = true;
  }
  if (options_.max_stall_ms && hunt::TotalMs(best->delays) > *options_.max_stall_ms) {
    return std::nullopt;
  }
  // Most runs are given up on early, so only a confirmed hang is sure to be one.
  if (best->output->hangs && !confirmed && !history_.runs().front().output->hangs) {
    return std::nullopt;
  }

  Order order = {.output = *best->output,
                 .delays = best->delays,
                 .token = takes_delays() ? hunt::FormatToken(best->delays) : "",
                 .confirmed = confirmed,
                 .match = history_.MatchOf(*best->output)};
  for (const hunt::Point* point : points_) {
    const auto delay = order.delays.find(point->id);
    if (delay == order.delays.end()) continue;
    order.conditions.push_back(hunt::Describe(*point, delay->second).condition);
  }
  return order;
}

// In more than one run.
bool Sampler::AlwaysGave(const hunt::Delays& delays, const Output& output) const {
  int runs = 0;
  for (const History::Run& run : history_.runs()) {
    if (run.delays != delays) continue;
    if (!IsSameOrder(*run.output, output)) return false;
    ++runs;
  }
  return runs > 1;
}

bool Sampler::IsDependable() const {
  if (history_.runs().size() < 2 || !HasTriedEachPointAlone()) return false;
  return std::ranges::all_of(history_.runs(), [&](const History::Run& run) {
    return IsSameOrder(*run.output, *FirstRunWith(run.delays)->output);
  });
}

std::vector<std::string> Sampler::Notes() const {
  std::vector<std::string> notes;
  if (history_.runs().empty()) notes.emplace_back("The script had not yet run to its end.");
  if (const auto& why = runs_.why_not_steered()) {
    notes.push_back(absl::StrCat("Nothing was delayed, because ", *why, "."));
  }
  if (prints_by_chance_) {
    notes.emplace_back(
        "Nothing was delayed, because the script prints other lines in every run. Leave out what "
        "is random, such as the name of a temporary file.");
  }
  if (const std::set<std::string>& shapes = history_.varying_shapes(); !shapes.empty()) {
    notes.push_back(absl::StrCat(
        "The numbers in \"", base::ToUtf8(*shapes.begin(), 80), "\"",
        shapes.size() > 1 ? " and " + base::Count(shapes.size() - 1, "other line") : "",
        " vary from run to run, so they tell no orders apart."));
  }
  if (const std::optional<size_t> lines = runs_.endless_lines()) {
    notes.push_back(absl::StrCat("The script prints without end, so an order is its first ",
                                 base::Count(*lines, "line"), "."));
  }
  if (!runs_.outside_parties().empty()) {
    notes.push_back(absl::StrCat("Time ran at real speed beside what is not on the clock: ",
                                 absl::StrJoin(runs_.outside_parties(), ", "), "."));
  }
  return notes;
}

}  // namespace tickwise::sample
