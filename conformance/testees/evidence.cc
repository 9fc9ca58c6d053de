#include "conformance/testees/evidence.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "conformance/testees/mismatch.h"
#include "conformance/testees/variants.h"

namespace tickwise::conformance {
namespace {

// More would not be a table that a person can read.
constexpr uint64_t kMaxRecordedOrders = 24;

// The distinct orders that one runtime has printed for one case.
class Evidence {
 public:
  static absl::StatusOr<Evidence> Create(const Case& entry, const Runtime& runtime,
                                         const std::string& profile) {
    ASSIGN_OR_RETURN(StagedCase staged, StagedCase::Create(entry, profile));
    if (const std::optional<std::string> caveat = staged.FindCaveat(Caveat::Kind::kDiffers)) {
      return absl::UnimplementedError(*caveat);
    }
    return Evidence(runtime, std::move(staged));
  }

  const std::vector<Order>& printed() const { return printed_; }
  bool Has(const Order& order) const { return std::ranges::count(printed_, order) > 0; }

  absl::Status Run() {
    if (staged_.FindCaveat(Caveat::Kind::kExactOnlyInReplay)) return absl::OkStatus();
    const absl::StatusOr<RuntimeRun> run = runtime_.Run(staged_, ++runs_);
    if (run.ok() && !Has(run->order)) printed_.push_back(run->order);
    return run.status();
  }

  // A replay that strays from its witness has a clock that no machine has, so only the wanted
  // order counts.
  void Replay(const v1::Order& wanted) {
    const Order order = Order::From(wanted);
    if (Has(order) || !runtime_.info.IsNode()) return;
    const absl::StatusOr<RuntimeRun> replayed = runtime_.Replay(staged_, wanted.witness());
    if (replayed.ok() && replayed->order == order) printed_.push_back(order);
  }

 private:
  Evidence(const Runtime& runtime, StagedCase staged)
      : runtime_(runtime), staged_(std::move(staged)) {}

  const Runtime& runtime_;
  StagedCase staged_;
  std::vector<Order> printed_;
  int runs_ = 0;
};

}  // namespace

absl::StatusOr<Recording> RecordOrders(const Case& entry, const Runtime& runtime,
                                       const Model& model) {
  if (OrdersChangedByLibuv(entry, model)) {
    return absl::UnimplementedError(absl::StrCat("libuv ", runtime.info.uv_version,
                                                 " gives it other orders than the profile's"));
  }
  ASSIGN_OR_RETURN(Evidence evidence, Evidence::Create(entry, runtime, model.profile()));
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
  }
  const bool complete = search.ok() && search->result().complete();
  for (const Order& order : evidence.printed()) {
    if (std::ranges::count(orders, order) > 0) continue;
    orders.push_back(order);
    if (complete) recording.notes.push_back("Explore does not list " + Summarize(order));
  }
  if (orders.empty()) return absl::UnimplementedError("no order could be replayed");
  recording.expectation.partial = !complete || !recording.notes.empty();
  return recording;
}

Finding TableVerifier::Test(const Case& entry, const Expectation& listed) const {
  const Expectation expectation = OrdersChangedByLibuv(entry, model_).value_or(listed);
  absl::StatusOr<Evidence> evidence = Evidence::Create(entry, node_, profile());
  if (!evidence.ok()) return FindingOf(evidence.status(), "writing the script");
  const auto unprinted = [&] {
    return std::ranges::find_if(expectation.orders,
                                [&](const Order& order) { return !evidence->Has(order); });
  };
  absl::Status status = evidence->Run();
  for (const Order& order : expectation.orders) {
    if (evidence->Has(order)) continue;
    const absl::StatusOr<v1::CheckResponse> check = model_.Check(entry, order);
    if (check.ok() && check->has_order()) evidence->Replay(check->order());
  }
  for (int run = 1; run < node_.runs && status.ok() && unprinted() != expectation.orders.end();
       ++run) {
    status = evidence->Run();
  }
  if (!status.ok()) return FindingOf(status, "a run");

  Finding finding;
  for (const Order& order : evidence->printed()) {
    Finding judged = model_.Judge(entry, expectation, {"a run", order});
    if (judged.status == CaseStatus::kFail) finding = std::move(judged);
  }
  if (finding.status == CaseStatus::kPass && unprinted() != expectation.orders.end()) {
    finding = {CaseStatus::kFail, absl::StrCat("Node printed ", Summarize(*unprinted()),
                                               " neither by itself nor under replay")};
  }
  finding.observed = evidence->printed();
  return finding;
}

}  // namespace tickwise::conformance
