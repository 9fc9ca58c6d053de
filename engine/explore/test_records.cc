#include "engine/explore/test_records.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/explore/frontier.h"

namespace tickwise::engine {
namespace {

constexpr size_t kWhole = 0;
constexpr int kLastStage = std::numeric_limits<int>::max();

std::optional<Failure> FailureOfProcess(const RunResult& run) {
  if (run.error) return run.error;
  const bool is_explained =
      std::ranges::count(run.tests, TestResult::State::kFailed, &TestResult::state) > 0;
  if (!IsProcessEnd(run.reason) || run.exit_code == 0 || is_explained) return std::nullopt;
  return Failure{.message = absl::StrCat("the process exits with code ", run.exit_code)};
}

}  // namespace

TestRecords::TestRecords() : records_{{.end_stage = kLastStage}} {}

std::vector<TestRecords::Failed> TestRecords::Note(const RunResult& run, int stage) {
  std::vector<Failed> failures;
  std::map<std::pair<std::string_view, Site>, int> namesakes;
  std::map<size_t, int> end_stages;
  int position = 0;
  for (const TestResult& test : run.tests) {
    const size_t index = test.name.empty()
                             ? kWhole
                             : Find({test.name, test.site, namesakes[{test.name, test.site}]++});
    const int own_stage = std::min(position++, stage);
    end_stages[index] = own_stage + 1;
    TestRecord& record = records_[index];
    if (test.state == TestResult::State::kPassed) record.seen_to_pass = true;
    if (test.state == TestResult::State::kSkipped) record.seen_skipped = true;
    if (test.state == TestResult::State::kFailed)
      failures.push_back({index, test.failure, own_stage});
  }
  // A test that this run has not declared might yet have come.
  for (size_t index = 0; index < records_.size(); ++index) {
    const int end = end_stages.try_emplace(index, stage + 1).first->second;
    records_[index].end_stage = std::max(records_[index].end_stage, end);
  }
  latest_stage_ = std::max(latest_stage_, stage);

  if (std::optional<Failure> failure = FailureOfProcess(run)) {
    failures.push_back({kWhole, *std::move(failure), stage});
  } else if (IsProcessEnd(run.reason) &&
             std::ranges::count(failures, kWhole, &Failed::record) == 0) {
    records_[kWhole].seen_to_pass = true;
  }
  return failures;
}

int64_t TestRecords::WantedStall(int stage, bool may_be_new) const {
  const bool any_is_refuted = std::ranges::any_of(records_, [](const TestRecord& record) {
    return (record.counterexample && record.seen_to_pass) || record.is_suspect;
  });
  int64_t wanted = 0;
  for (const TestRecord& record : records_) {
    if (record.end_stage <= stage || record.is_suspect || record.early_proof) continue;
    // Once a test fails, nobody asks whether the file can also fail outside its tests.
    if (record.name.empty() && !record.counterexample && any_is_refuted) continue;
    if (may_be_new && !(record.counterexample && record.seen_to_pass)) return kEndlessStall;
    if (record.counterexample) wanted = std::max(wanted, record.counterexample->stall.count());
  }
  return wanted;
}

size_t TestRecords::Find(const Key& key) {
  const auto [found, is_new] = by_key_.try_emplace(key, records_.size());
  if (is_new) {
    // The earlier runs went as far as this without it.
    records_.push_back({std::get<0>(key), std::get<1>(key), latest_stage_ + 1});
  }
  return found->second;
}

}  // namespace tickwise::engine
