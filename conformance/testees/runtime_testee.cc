#include "conformance/testees/runtime_testee.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "conformance/testees/mismatch.h"
#include "conformance/testees/variants.h"

namespace tickwise::conformance {
namespace {

// An idle Node stalls less: its first console.log or require costs 1 to 3 steps of the clock.
constexpr uint32_t kLongStallMs = 4;

}  // namespace

Finding RuntimeTestee::Test(const Case& entry, const Expectation& listed) const {
  const absl::StatusOr<StagedCase> staged = StagedCase::Create(entry, profile());
  if (!staged.ok()) return FindingOf(staged.status(), "writing the script");
  for (const Caveat& caveat : staged->caveats) {
    const bool harmless = caveat.kind == Caveat::Kind::kFewerOrders ||
                          (caveat.kind == Caveat::Kind::kNodeOnly && runtime_.info.IsNode());
    if (!harmless) return {CaseStatus::kSkip, caveat.text};
  }

  // Where no order is listed, as for a generated case, Check already judges each by the variant.
  const Expectation expectation =
      listed.orders.empty() ? listed : OrdersChangedByLibuv(entry, judge_).value_or(listed);
  Finding finding;
  std::vector<Order> observed;
  for (int number = 1; number <= runtime_.runs; ++number) {
    const std::string source = absl::StrCat("run ", number);
    const absl::StatusOr<RuntimeRun> run = runtime_.Run(*staged, number);
    if (!run.ok()) {
      finding = FindingOf(run.status(), source);
      break;
    }
    if (std::ranges::count(observed, run->order) > 0) continue;
    observed.push_back(run->order);
    Finding judged = judge_.Judge(entry, expectation, {source, run->order});
    if (judged.status == CaseStatus::kPass) continue;
    finding = std::move(judged);
    if (finding.status == CaseStatus::kSkip) continue;
    if (!run->complaint.empty()) {
      absl::StrAppend(&finding.details, "standard error:\n", run->complaint, "\n");
    }
    break;
  }
  finding.observed = std::move(observed);
  if (finding.status == CaseStatus::kFail || finding.status == CaseStatus::kError) {
    finding.script = staged->source;
  } else if (finding.status == CaseStatus::kPass &&
             (expectation.partial || expectation.orders.size() > 1)) {
    NoteLongStall(entry, finding);
  }
  return finding;
}

void RuntimeTestee::NoteLongStall(const Case& entry, Finding& finding) const {
  std::optional<v1::Order> nearest;
  for (const Order& order : finding.observed) {
    const absl::StatusOr<v1::CheckResponse> check = judge_.Check(entry, order);
    if (!check.ok() || check->verdict() != v1::VERDICT_POSSIBLE) return;
    if (check->order().stall_ms() < kLongStallMs || !check->order().stall_is_least()) return;
    if (!nearest || check->order().stall_ms() < nearest->stall_ms()) nearest = check->order();
  }
  if (!nearest) return;
  finding.suspicious = true;
  finding.message = absl::StrCat("suspicious: every run needs at least ", nearest->stall_ms(),
                                 " ms of stall; Node prints ", Summarize(Order::From(*nearest)),
                                 " only ", nearest->reason());
}

}  // namespace tickwise::conformance
