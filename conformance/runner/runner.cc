#include "conformance/runner/runner.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/time/clock.h"
#include "conformance/testees/staged_case.h"
#include "engine/node/profile.h"

namespace tickwise::conformance {
namespace {

constexpr const char* kNoOrders = "the table has no orders for ";

}  // namespace

void RunInParallel(size_t count, const RunnerOptions& options,
                   const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex progress_mutex;
  size_t done = 0;
  std::vector<std::jthread> threads(std::min<size_t>(count, options.jobs));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t index = next++; index < count && !options.interrupted(); index = next++) {
        work(index);
        const std::lock_guard lock(progress_mutex);
        options.on_progress(++done, count);
      }
    });
  }
}

Report RunCases(const std::vector<Case>& cases, const std::vector<std::unique_ptr<Testee>>& testees,
                const RunnerOptions& options) {
  Report report;
  for (const auto& testee : testees) {
    for (const Case& entry : cases) {
      report.results.push_back({entry.name(),
                                entry.topic,
                                entry.rule,
                                entry.location,
                                testee->name(),
                                testee->profile(),
                                {CaseStatus::kSkip, kInterrupted}});
    }
  }
  RunInParallel(report.results.size(), options, [&](size_t index) {
    const Testee& testee = *testees[index / cases.size()];
    const Case& entry = cases[index % cases.size()];
    CaseResult& result = report.results[index];
    const auto expectation =
        entry.expectations.find(std::string(engine::ListedProfileOf(testee.profile())));
    if (expectation == entry.expectations.end()) {
      result.finding.message = kNoOrders + testee.profile();
      return;
    }
    const absl::Time start = absl::Now();
    Finding finding = testee.Test(entry, expectation->second);
    result.elapsed = absl::Now() - start;
    if (options.interrupted()) return;
    result.finding = std::move(finding);
    if (result.WentWrong() && result.finding.script.empty()) {
      const absl::StatusOr<CaseScript> script = CaseScript::Of(entry, testee.profile());
      if (script.ok()) result.source = script->Listing();
    }
  });
  if (options.interrupted()) report.problems.emplace_back("the run was interrupted");
  return report;
}

void FailCasesWithMissingNames(Report& report) {
  for (CaseResult& result : report.results) {
    if (!result.finding.missing.empty()) result.finding.status = CaseStatus::kFail;
  }
}

std::optional<std::string> WhyNothingWasJudged(const Report& report) {
  const CaseResult* example = nullptr;
  for (const CaseResult& result : report.results) {
    if (result.finding.status != CaseStatus::kSkip) return std::nullopt;
    if (example == nullptr || example->finding.message.starts_with(kNoOrders)) example = &result;
  }
  if (example == nullptr) return "there are no cases";
  return "every case was skipped, the first because: " + example->finding.message;
}

}  // namespace tickwise::conformance
