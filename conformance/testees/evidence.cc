#include "conformance/testees/evidence.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "conformance/testees/mismatch.h"
#include "conformance/testees/schedules.h"
#include "conformance/testees/variants.h"
#include "engine/node/profile.h"

namespace tickwise::conformance {
namespace {

// More would not be a table that a person can read.
constexpr uint64_t kMaxRecordedOrders = 24;

absl::StatusOr<StagedCase> Stage(const Case& entry, const Runtime& runtime,
                                 const std::string& profile) {
  ASSIGN_OR_RETURN(CaseScript script, CaseScript::Of(entry, profile));
  if (const std::optional<std::string> caveat = script.FindCaveat(Caveat::Kind::kDiffers)) {
    return absl::UnimplementedError(*caveat);
  }
  if (const std::set<std::string> missing = runtime.MissingFor(entry, script); !missing.empty()) {
    return absl::UnimplementedError("the runtime lacks " + absl::StrJoin(missing, ", "));
  }
  return StagedCase::Create(std::move(script));
}

// The distinct orders that one runtime has printed for one case.
class Evidence {
 public:
  Evidence(const Runtime& runtime, const StagedCase& staged, bool is_sampled)
      : runtime_(runtime), staged_(staged), is_sampled_(is_sampled), schedules_(runtime, staged) {}

  const std::vector<Order>& printed() const { return printed_; }
  // For each of those, the delays that brought it about, if there were any.
  const std::vector<std::string>& conditions() const { return conditions_; }
  bool Has(const Order& order) const { return std::ranges::count(printed_, order) > 0; }

  absl::Status Run() {
    if (staged_.script.FindCaveat(Caveat::Kind::kExactOnlyInReplay)) return absl::OkStatus();
    ++runs_;
    ASSIGN_OR_RETURN(const RuntimeRun run,
                     is_sampled_ ? schedules_.Next() : runtime_.Run(staged_, runs_));
    if (!Has(run.order)) Add(run);
    return absl::OkStatus();
  }

  // A replay that strays from its witness has a clock that no machine has, so only the wanted
  // order counts.
  void Replay(const v1::Order& wanted) {
    const Order order = Order::From(wanted);
    if (Has(order) || !runtime_.info.IsNode()) return;
    const absl::StatusOr<RuntimeRun> replayed = runtime_.Replay(staged_, wanted.witness());
    if (replayed.ok() && replayed->order == order) Add(*replayed);
  }

 private:
  void Add(const RuntimeRun& run) {
    printed_.push_back(run.order);
    conditions_.push_back(run.condition);
  }

  const Runtime& runtime_;
  const StagedCase& staged_;
  const bool is_sampled_;
  Schedules schedules_;
  std::vector<Order> printed_;
  std::vector<std::string> conditions_;
  int runs_ = 0;
};

// A schedule that hangs or crashes the script prints no order, and is not counted.
absl::StatusOr<Recording> RecordSample(Evidence& evidence, int runs) {
  RETURN_IF_ERROR(evidence.Run());
  Recording recording{.expectation = {.schedules = 1}};
  for (int run = 1; run < runs; ++run) {
    absl::Status status = evidence.Run();
    if (status.ok()) {
      ++recording.expectation.schedules;
    } else if (absl::IsAborted(status)) {
      recording.notes.emplace_back(status.message());
    } else {
      return status;
    }
  }
  recording.expectation.orders = evidence.printed();
  for (size_t i = 1; i < evidence.printed().size(); ++i) {
    const std::string& condition = evidence.conditions()[i];
    recording.notes.push_back(absl::StrCat("it also printed ", Summarize(evidence.printed()[i]),
                                           condition.empty() ? "" : " ", condition));
  }
  return recording;
}

}  // namespace

absl::StatusOr<Recording> RecordOrders(const Case& entry, const Runtime& runtime,
                                       const Model& model) {
  if (OrdersChangedByLibuv(entry, model)) {
    return absl::UnimplementedError(absl::StrCat("libuv ", runtime.info.uv_version,
                                                 " gives it other orders than the profile's"));
  }
  ASSIGN_OR_RETURN(const StagedCase staged, Stage(entry, runtime, model.profile()));
  const auto listed =
      entry.expectations.find(std::string(engine::ListedProfileOf(model.profile())));
  const bool is_sampled =
      entry.unmodelled || (listed != entry.expectations.end() && listed->second.schedules > 0);
  Evidence evidence(runtime, staged, is_sampled);
  if (entry.unmodelled) return RecordSample(evidence, runtime.runs);
  for (int run = 0; run < runtime.runs; ++run) {
    RETURN_IF_ERROR(evidence.Run());
  }

  Recording recording;
  std::vector<Order>& orders = recording.expectation.orders;
  const absl::StatusOr<v1::ExploreResponse> search = model.Explore(entry, kMaxRecordedOrders + 1);
  if (search.ok()) {
    for (const v1::Order& found : search->orders()) {
      evidence.Replay(found);
      if (evidence.Has(Order::From(found))) {
        orders.push_back(Order::From(found));
      } else {
        recording.notes.push_back("the runtime did not print " + Summarize(Order::From(found)));
      }
    }
    for (const auto& remarks : {search->result().causes(), search->result().warnings()}) {
      for (const std::string& remark : remarks) {
        if (std::ranges::count(recording.notes, remark) == 0) recording.notes.push_back(remark);
      }
    }
  } else {
    recording.notes.emplace_back(search.status().message());
    if (absl::IsUnimplemented(search.status())) {
      recording.notes.back() += "; mark the case `unmodelled: true` to sample its orders instead";
    }
  }
  const bool complete = search.ok() && search->result().complete();
  for (const Order& order : evidence.printed()) {
    if (std::ranges::count(orders, order) > 0) continue;
    orders.push_back(order);
    if (complete) recording.notes.push_back("Explore does not list " + Summarize(order));
  }
  if (orders.empty()) return absl::UnimplementedError("no order could be replayed");
  recording.expectation.partial = !complete || !recording.notes.empty();
  if (is_sampled && recording.expectation.partial) recording.expectation.schedules = runtime.runs;
  return recording;
}

Finding TableVerifier::Test(const Case& entry, const Expectation& listed) const {
  const Expectation expectation = OrdersChangedByLibuv(entry, model_).value_or(listed);
  const absl::StatusOr<StagedCase> staged = Stage(entry, node_, profile());
  if (!staged.ok()) return FindingOf(staged.status(), "writing the script");
  Evidence evidence(node_, *staged, expectation.schedules > 0);
  const auto unprinted = [&] {
    return std::ranges::find_if(expectation.orders,
                                [&](const Order& order) { return !evidence.Has(order); });
  };
  absl::Status status = evidence.Run();
  for (const Order& order : expectation.orders) {
    if (entry.unmodelled || evidence.Has(order)) continue;
    const absl::StatusOr<v1::CheckResponse> check = model_.Check(entry, order);
    if (check.ok() && check->has_order()) evidence.Replay(check->order());
  }
  const int runs = std::max(node_.runs, expectation.schedules);
  for (int run = 1; run < runs && status.ok() && unprinted() != expectation.orders.end(); ++run) {
    status = evidence.Run();
  }
  if (!status.ok()) return FindingOf(status, "a run");

  Finding finding;
  for (const Order& order : evidence.printed()) {
    Finding judged = model_.Judge(entry, expectation, {"a run", order});
    if (judged.status == CaseStatus::kFail) finding = std::move(judged);
  }
  if (finding.status == CaseStatus::kPass && unprinted() != expectation.orders.end()) {
    finding = {CaseStatus::kFail,
               absl::StrCat("Node printed ", Summarize(*unprinted()),
                            entry.unmodelled ? absl::StrCat(" in none of ", runs, " schedules")
                                             : " neither by itself nor under replay")};
  }
  finding.observed = evidence.printed();
  return finding;
}

}  // namespace tickwise::conformance
