#include "engine/explore/search.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/explore/found_orders.h"
#include "engine/explore/frontier.h"
#include "engine/explore/line_collector.h"
#include "engine/explore/symbolic_world.h"
#include "engine/world/virtual_world.h"

namespace tickwise::engine {
namespace {

// Once one run has proved endless the search is incomplete in any case, so it spends little on the
// deep forks of that run, and on others like it.
constexpr size_t kMaxForksOfEndlessRun = 1000;
constexpr uint64_t kMaxCallbacksAfterEndlessRun = 5000;
// A script that sees its clock has endless paths, one for each value.
constexpr uint64_t kMaxPathsIfScriptSeesClock = 5000;
constexpr size_t kMostNotes = 8;

void AddOnce(std::vector<std::string>& notes, const std::string& note) {
  if (notes.size() < kMostNotes && std::ranges::find(notes, note) == notes.end()) {
    notes.push_back(note);
  }
}

class Searcher {
 public:
  Searcher(Subject& subject, const SearchOptions& options, SearchGoal& goal)
      : subject_(subject),
        options_(options),
        goal_(goal),
        fingerprint_(subject.Fingerprint()),
        limits_(options.limits),
        max_paths_(options.max_paths) {}

  absl::StatusOr<Exploration> Run() {
    RETURN_IF_ERROR(RunDefaultSchedule());
    RunPath({});
    while (ListSettledOrders() && HasWork() && HasBudget()) {
      RunPath(frontier_.TakeCheapest(NeedsCoveredPaths()));
    }
    Conclude();
    return std::move(result_);
  }

 private:
  // Keeps the order that `tickwise run` prints, to list it even if the search ends before finding
  // it.
  absl::Status RunDefaultSchedule() {
    Witness witness;
    VirtualWorld world;
    world.RecordInto(witness);
    LineCollector lines(goal_, [&world] { world.Abandon(); });
    const RunResult run = subject_.Run(world, lines, limits_);
    if (run.reason == EndReason::kInvalidSource) return absl::InvalidArgumentError(run.message);
    if (run.reason == EndReason::kUnsupported) return absl::UnimplementedError(run.message);
    // The search's paths will have no time to reach these warnings.
    if (run.reason == EndReason::kInterrupted) result_.warnings = run.warnings;
    if (IsProcessEnd(run.reason) && !options_.max_stall) {
      default_order_ = lines.Finish(run.exit_code);
    }
    if (default_order_) {
      default_order_->stall = std::chrono::ceil<Millis>(Micros(run.callbacks));
      default_order_->witness = WitnessText(std::move(witness));
      default_order_->reason = "if each callback takes 1 microsecond, as in `run`";
    }
    return absl::OkStatus();
  }

  void RunPath(Frontier::Start start) {
    const int64_t max_stall = options_.max_stall ? options_.max_stall->count() : kEndlessStall;
    Path path(start.deviations, start.is_covered, max_stall, states_);
    SymbolicWorld world(path, subject_);
    LineCollector lines(goal_, [&] {
      path.End();
      world.Abandon();
    });
    const RunResult run = subject_.Run(world, lines, limits_);

    std::span<const Fork> forks = path.forks();
    if (!path.has_ended() && IsProcessEnd(run.reason)) {
      KeepIfWanted(lines.Finish(run.exit_code), path, world);
    } else if (!path.has_ended()) {
      path.NoteGap(run.reason == EndReason::kInterrupted ? kOutOfTime : WhyCutShort(run));
    }
    if (run.reason == EndReason::kCallbackBudget) {
      limits_.max_callbacks = std::min(limits_.max_callbacks, kMaxCallbacksAfterEndlessRun);
      for (; forks.size() > kMaxForksOfEndlessRun; forks = forks.first(forks.size() - 1)) {
        least_gap_stall_ = std::min(least_gap_stall_, forks.back().stall);
      }
    }
    for (const Gap& gap : path.gaps()) NoteGap(gap.cause, gap.stall);
    for (const std::string& text : world.assumptions()) AddOnce(result_.assumptions, text);
    for (const std::string& text : run.warnings) AddOnce(result_.warnings, text);
    if (world.script_saw_clock()) max_paths_ = std::min(max_paths_, kMaxPathsIfScriptSeesClock);
    met_max_stall_ = met_max_stall_ || path.met_max_stall();
    frontier_.Add(std::move(start.deviations), forks);
    ++result_.paths;
    options_.on_progress({result_.paths, found_.taken_count(), Millis(path.solver().stall())});
  }

  std::string WhyCutShort(const RunResult& run) const {
    if (run.reason != EndReason::kCallbackBudget) return absl::StrCat("in one run, ", run.message);
    return absl::StrCat("a run does not end within ", options_.limits.max_callbacks, " callbacks");
  }

  void KeepIfWanted(std::optional<Order> order, const Path& path, const SymbolicWorld& world) {
    if (!order) return;
    order->stall = Millis(path.solver().stall());
    if (!found_.Wants(*order)) return;
    order->witness = WitnessText(world.MakeWitness());
    order->reason = world.Explain();
    found_.Hold(*std::move(order));
  }

  std::string WitnessText(Witness witness) const {
    witness.profile = subject_.profile_name();
    witness.fingerprint = fingerprint_;
    return FormatWitness(witness);
  }

  // Lists the orders that no waiting path can reach with less stall. Returns whether to go on.
  bool ListSettledOrders() {
    while (!found_.empty() && found_.LeastStall() <= frontier_.LeastStall() && CanList()) {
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

  // A covered path finds no new order, but may lower an order's stall, even to within max_stall.
  bool NeedsCoveredPaths() const { return !found_.empty() || met_max_stall_; }
  bool HasWork() const {
    return NeedsCoveredPaths() ? !frontier_.empty() : frontier_.HasUncovered();
  }

  bool HasBudget() {
    if (result_.paths >= max_paths_) {
      NoteGap(absl::StrCat("the search reached its budget of ", max_paths_, " paths"),
              kEndlessStall);
    } else if (limits_.interrupted()) {
      NoteGap(kOutOfTime, kEndlessStall);
    } else {
      return true;
    }
    return false;
  }

  void NoteGap(const std::string& cause, int64_t stall) {
    AddOnce(result_.causes, cause);
    least_gap_stall_ = std::min(least_gap_stall_, stall);
  }

  int64_t LeastDroppedStall() const {
    return std::min(frontier_.least_dropped_stall(), found_.least_dropped_stall());
  }

  void Conclude() {
    if (LeastDroppedStall() != kEndlessStall) {
      NoteGap("the search ran out of memory for waiting paths", LeastDroppedStall());
    }
    const int64_t least_unsearched = std::min(frontier_.LeastStall(), LeastDroppedStall());
    if (!result_.causes.empty() && default_order_ && !found_.Knows(*default_order_)) {
      // Its stall is only an estimate, and must not break the order of the list.
      default_order_->stall = std::max(default_order_->stall, last_listed_stall_);
      found_.Hold(*std::move(default_order_));
    }
    while (!found_.empty() && CanList()) List(/*stall_is_least=*/false);
    if (!found_.empty()) {
      NoteGap(absl::StrCat("the search reached its budget of ", options_.max_orders, " orders"),
              found_.LeastStall());
    }
    result_.orders = found_.taken_count();
    result_.complete = result_.causes.empty();
    result_.exhaustive = result_.complete && !met_max_stall_;
    if (!result_.complete) {
      result_.complete_below = Millis(std::min(least_gap_stall_, least_unsearched));
    }
  }

  static constexpr const char* kOutOfTime = "the search reached its time limit";

  Subject& subject_;
  const SearchOptions& options_;
  SearchGoal& goal_;
  const uint32_t fingerprint_;
  RunLimits limits_;
  uint64_t max_paths_;
  StateTable states_;
  Frontier frontier_;
  FoundOrders found_;
  std::optional<Order> default_order_;
  int64_t least_gap_stall_ = kEndlessStall;
  Millis last_listed_stall_{0};
  bool met_max_stall_ = false;
  bool goal_reached_ = false;
  Exploration result_;
};

}  // namespace

absl::StatusOr<Exploration> Search(Subject& subject, const SearchOptions& options,
                                   SearchGoal& goal) {
  return Searcher(subject, options, goal).Run();
}

}  // namespace tickwise::engine
