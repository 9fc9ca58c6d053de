#include "conformance/testees/runtime_testee.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "conformance/testees/crashes.h"
#include "conformance/testees/mismatch.h"
#include "conformance/testees/schedules.h"
#include "conformance/testees/variants.h"

namespace tickwise::conformance {
namespace {

// An idle Node stalls less: its first console.log or require costs 1 to 3 steps of the clock.
constexpr uint32_t kLongStallMs = 4;

std::string Circumstances(const RuntimeRun& run) {
  return absl::StrCat(run.condition.empty() ? "" : "Node printed this " + run.condition + "\n",
                      run.complaint.empty() ? "" : "standard error:\n" + run.complaint + "\n");
}

}  // namespace

Finding RuntimeTestee::Test(const Case& entry, const Expectation& listed) const {
  absl::StatusOr<CaseScript> script = CaseScript::Of(entry, profile(), runtime_.dialect);
  if (!script.ok()) return FindingOf(script.status(), "writing the script");
  for (const Caveat& caveat : script->caveats) {
    const bool harmless = caveat.kind == Caveat::Kind::kFewerOrders ||
                          (caveat.kind == Caveat::Kind::kNodeOnly && runtime_.info.IsNode());
    if (!harmless) return {CaseStatus::kSkip, caveat.text};
  }
  if (const std::set<std::string> missing = runtime_.MissingFor(entry, *script); !missing.empty()) {
    return {.status = CaseStatus::kSkip,
            .message = "the runtime lacks " + absl::StrJoin(missing, ", "),
            .missing = {missing.begin(), missing.end()}};
  }
  const absl::StatusOr<StagedCase> staged = StagedCase::Create(*std::move(script));
  if (!staged.ok()) return FindingOf(staged.status(), "writing the script");

  // Where no order is listed, as for a generated case, Check already judges each by the variant.
  const Expectation expectation =
      listed.orders.empty() ? listed : OrdersChangedByLibuv(entry, judge_).value_or(listed);
  Finding finding = JudgeRuns(entry, expectation, *staged);
  if (finding.status == CaseStatus::kFail || finding.status == CaseStatus::kError) {
    finding.script = staged->script.Listing();
  } else if (finding.status == CaseStatus::kPass && !entry.unmodelled &&
             (expectation.partial || expectation.orders.size() > 1)) {
    NoteLongStall(entry, finding);
  }
  return finding;
}

Finding RuntimeTestee::JudgeRuns(const Case& entry, const Expectation& expectation,
                                 const StagedCase& staged) const {
  Schedules schedules(runtime_, staged);
  Finding finding;
  std::vector<Order> observed;
  // A long stall can make even Node die so. The case passes only if some other run does.
  std::optional<Finding> crash;
  bool survived = false;
  for (int number = 1; number <= runtime_.runs; ++number) {
    const std::string source = absl::StrCat("run ", number);
    const absl::StatusOr<RuntimeRun> run =
        runtime_.erratic && entry.unmodelled ? schedules.Next() : runtime_.Run(staged, number);
    if (!run.ok()) {
      finding = FindingOf(run.status(), source);
      break;
    }
    if (std::ranges::count(observed, run->order) > 0) continue;
    observed.push_back(run->order);
    Finding judged = judge_.Judge(entry, expectation, {source, run->order});
    if (judged.status != CaseStatus::kPass) {
      finding = std::move(judged);
      if (finding.status == CaseStatus::kSkip) continue;
      finding.details += Circumstances(*run);
      break;
    }
    const std::optional<std::string> sign =
        runtime_.info.IsNode() ? std::nullopt
                               : SignOfCrash(entry, expectation, staged.script, *run, judge_);
    survived |= !sign;
    if (sign) {
      crash = Finding{CaseStatus::kError, absl::StrCat(source, ": the runtime crashed: ", *sign),
                      Circumstances(*run)};
    }
  }
  if (finding.status == CaseStatus::kPass && crash && !survived) finding = *std::move(crash);
  finding.observed = std::move(observed);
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
