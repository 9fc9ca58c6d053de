#include "engine/explore/search.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/explore/found_orders.h"
#include "engine/explore/line_collector.h"
#include "engine/explore/traversal.h"
#include "engine/world/virtual_world.h"

namespace tickwise::engine {
namespace {

std::optional<Order> OrderOf(LineCollector& lines, const RunResult& run) {
  if (!IsProcessEnd(run.reason)) return std::nullopt;
  std::optional<Order> order = lines.Finish(run.exit_code);
  if (order && run.reason == EndReason::kFatalError) order->error = run.error;
  return order;
}

int64_t Uncovered(int /*stage*/, bool is_covered) { return is_covered ? 0 : kEndlessStall; }

class Searcher {
 public:
  Searcher(Subject& subject, const SearchOptions& options, SearchGoal& goal)
      : subject_(subject),
        options_(options),
        goal_(goal),
        traversal_(subject, options, /*ignores_output=*/false) {}

  absl::StatusOr<Exploration> Run() {
    RETURN_IF_ERROR(RunDefaultSchedule());
    RunPath({});
    traversal_.DoubtLentBuffers();
    if (traversal_.FindStageThatNeedsClock()) {
      warnings_.emplace_back(
          "the script acts or prints otherwise with other clock values, which this search ignores");
    }
    const auto wanted = [this](int /*stage*/, bool is_covered) {
      return is_covered && found_.empty() ? traversal_.StallOfCoveredNews() : kEndlessStall;
    };
    while (ListSettledOrders() && frontier().Has(wanted) && traversal_.HasBudget()) {
      // The unhurried paths are so many that they would starve those with new orders.
      const bool wants_news =
          traversal_.has_hurried() && traversal_.paths() % 2 == 0 && frontier().Has(Uncovered);
      RunPath(wants_news ? frontier().Take(Uncovered) : frontier().Take(wanted));
    }
    return Conclude();
  }

 private:
  Frontier& frontier() { return traversal_.frontier(); }

  // Keeps the order that `tickwise run` prints, to list it even if the search ends before finding
  // it.
  absl::Status RunDefaultSchedule() {
    Witness witness;
    VirtualWorld world;
    world.RecordInto(witness);
    LineCollector lines(goal_, [&world] { world.Abandon(); });
    const RunResult run = subject_.Run(world, lines, options_.limits);
    if (run.reason == EndReason::kInvalidSource) return absl::InvalidArgumentError(run.message);
    if (run.reason == EndReason::kUnsupported) return absl::UnimplementedError(run.message);
    // The search's paths will have no time to reach these warnings.
    if (run.reason == EndReason::kInterrupted) warnings_ = run.warnings;
    if (!options_.max_stall) default_order_ = OrderOf(lines, run);
    if (default_order_) {
      default_order_->stall = std::chrono::ceil<Millis>(Micros(run.callbacks));
      default_order_->witness = traversal_.WitnessText(std::move(witness));
      default_order_->reason = "if each callback takes 1 microsecond, as in `run`";
    }
    return absl::OkStatus();
  }

  void RunPath(Frontier::Start start) {
    LineCollector lines(goal_, [this] { traversal_.AbandonPath(); });
    Millis stall{0};
    const SymbolicWorld::Hurry hurry = traversal_.hurry();
    traversal_.RunPath(std::move(start), lines,
                       [&](const Path& path, const SymbolicWorld& world, const RunResult& run) {
                         stall = Millis(path.solver().stall());
                         if (!path.has_ended()) KeepIfWanted(OrderOf(lines, run), stall, world);
                       });
    if (hurry != traversal_.hurry()) goal_.ForgetRuns();
    options_.on_progress({traversal_.paths(), found_.taken_count(), stall});
  }

  void KeepIfWanted(std::optional<Order> order, Millis stall, const SymbolicWorld& world) {
    if (!order) return;
    order->stall = stall;
    if (!found_.Wants(*order)) return;
    if (!world.IsReal()) return traversal_.Restart(SymbolicWorld::Hurry::kNever);
    order->witness = traversal_.WitnessText(world.MakeWitness());
    world.Explain(*order);
    found_.Hold(*std::move(order));
  }

  // Lists the orders that no waiting path can reach with less stall. Returns whether to go on.
  bool ListSettledOrders() {
    while (!found_.empty() && found_.LeastStall() <= frontier().LeastStall() && CanList()) {
      List(found_.LeastStall() <= LeastDroppedStall());
    }
    return !goal_reached_ && (found_.empty() || CanList());
  }
  bool CanList() const { return !goal_reached_ && found_.taken_count() < options_.max_orders; }
  void List(bool stall_is_least) {
    Order order = found_.TakeCheapest();
    order.stall_is_least = stall_is_least;
    last_listed_stall_ = order.stall;
    goal_reached_ = !goal_.OnOrder(order);
  }

  int64_t LeastDroppedStall() {
    return std::min(frontier().least_dropped_stall(), found_.least_dropped_stall());
  }

  bool LacksOnlyStalls() {
    return traversal_.gaps().empty() && traversal_.StallOfCoveredNews() == 0 &&
           !frontier().Has(Uncovered);
  }

  Exploration Conclude() {
    if (LeastDroppedStall() != kEndlessStall) {
      traversal_.NoteGap({"the search ran out of memory for waiting paths", LeastDroppedStall()});
    }
    const bool is_incomplete = !traversal_.gaps().empty() || traversal_.spent_budget();
    if (is_incomplete && default_order_ && !found_.Knows(*default_order_)) {
      // Its stall is only an estimate, and must not break the order of the list.
      default_order_->stall = std::max(default_order_->stall, last_listed_stall_);
      found_.Hold(*std::move(default_order_));
    }
    while (!found_.empty() && CanList()) List(/*stall_is_least=*/false);
    if (!found_.empty()) {
      traversal_.NoteGap(
          {absl::StrCat("the search reached its budget of ", options_.max_orders, " orders"),
           found_.LeastStall()});
    }
    Exploration result = traversal_.Summarize();
    for (const std::string& warning : warnings_) {
      if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
    }
    result.orders = found_.taken_count();
    result.complete = result.causes.empty();
    result.exhaustive = result.complete && !traversal_.met_max_stall();
    if (!result.complete) {
      int64_t least = frontier().LeastStall();
      for (const Gap& gap : traversal_.gaps()) least = std::min(least, gap.stall);
      result.complete_below = Millis(least);
    }
    if (!result.complete && LacksOnlyStalls()) {
      result.causes.front() += " after it had every order, but not each one's least stall";
      result.complete_below = last_listed_stall_ + Millis(1);
    }
    return result;
  }

  Subject& subject_;
  const SearchOptions& options_;
  SearchGoal& goal_;
  Traversal traversal_;
  FoundOrders found_;
  std::optional<Order> default_order_;
  std::vector<std::string> warnings_;
  Millis last_listed_stall_{0};
  bool goal_reached_ = false;
};

}  // namespace

absl::StatusOr<Exploration> Search(Subject& subject, const SearchOptions& options,
                                   SearchGoal& goal) {
  return Searcher(subject, options, goal).Run();
}

}  // namespace tickwise::engine
