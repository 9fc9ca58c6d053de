#include "engine/explore/prove.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "engine/explore/test_records.h"
#include "engine/explore/traversal.h"
#include "engine/loop/early_wake_up.h"
#include "engine/world/virtual_world.h"

namespace tickwise::engine {
namespace {

using Hurry = SymbolicWorld::Hurry;

constexpr size_t kMostCausesInReason = 3;
// How long a suspect waits for the other tests to be proved at the lower price.
constexpr uint64_t kMostPathsBesideSuspect = 5000;

bool HasVerdict(std::span<const TestProof> tests, ProofVerdict verdict) {
  return std::ranges::count(tests, verdict, &TestProof::verdict) > 0;
}

class Prover {
 public:
  Prover(Subject& subject, const SearchOptions& options, Millis mocha_timeout)
      : subject_(subject),
        options_(options),
        mocha_timeout_(mocha_timeout),
        traversal_(subject, options, /*ignores_output=*/true) {}

  absl::StatusOr<Proof> Run() {
    RETURN_IF_ERROR(FindRunner());
    RunPath({});
    traversal_.DoubtLentBuffers();
    if (const std::optional<int> stage = traversal_.FindStageThatNeedsClock()) {
      traversal_.NoteGap(
          {"what the script does depends on the clock's values, so they cannot be "
           "ignored",
           0, *stage});
    }
    const auto wanted = [this](int stage, bool is_covered) {
      const int64_t if_new = records_.WantedStall(stage, /*may_be_new=*/true);
      if (!is_covered) return if_new;
      return std::max(records_.WantedStall(stage, /*may_be_new=*/false),
                      std::min(if_new, traversal_.StallOfCoveredNews()));
    };
    for (;;) {
      if (suspects_wait_until_ &&
          (traversal_.paths() >= *suspects_wait_until_ ||
           traversal_.hurry() != Hurry::kUnderpriced || !traversal_.frontier().Has(wanted))) {
        TurnToSuspects();
      }
      if (!traversal_.frontier().Has(wanted) || !traversal_.HasBudget()) break;
      RunPath(traversal_.frontier().Take(wanted));
    }
    if (suspects_wait_until_) TurnToSuspects();
    return Conclude();
  }

 private:
  RunResult RunDefaultSchedule() {
    VirtualWorld world;
    IgnoredOutput output;
    return subject_.Run(world, output, options_.limits);
  }

  // A file for Mocha shows itself by failing for lack of it.
  absl::Status FindRunner() {
    RunResult run = RunDefaultSchedule();
    if (run.runner == TestRunner::kMocha && subject_.UseMocha(mocha_timeout_)) {
      run = RunDefaultSchedule();
    }
    runner_ = run.runner;
    if (run.reason == EndReason::kInvalidSource) return absl::InvalidArgumentError(run.message);
    const bool has_result = std::ranges::any_of(run.tests, [](const TestResult& test) {
      return test.state == TestResult::State::kPassed || test.state == TestResult::State::kFailed;
    });
    if (run.reason != EndReason::kUnsupported || has_result) return absl::OkStatus();
    return absl::UnimplementedError(run.message);
  }

  static bool Improves(const TestRecord& record, const Path& path) {
    return !record.counterexample || path.solver().stall() < record.counterexample->stall.count();
  }

  // Whether the run would be the first to pass a test, or is to be kept as the cheapest to fail
  // one.
  bool WouldCount(const Path& path, const SymbolicWorld& world, const RunResult& run) const {
    const auto passes = [](const TestRecords& records) {
      return std::ranges::count(records.all(), true, &TestRecord::seen_to_pass);
    };
    TestRecords noted = records_;
    const bool fails_cheaply =
        std::ranges::any_of(noted.Note(run, path.stage()), [&](const TestRecords::Failed& failed) {
          return Improves(noted.all()[failed.record], path);
        });
    return (fails_cheaply && !IsUnderpriced(world)) || passes(noted) != passes(records_);
  }

  void Suspect(TestRecord& record) {
    record.is_suspect = true;
    if (!suspects_wait_until_) suspects_wait_until_ = traversal_.paths() + kMostPathsBesideSuspect;
  }

  // Keeps what the underpriced search has proved, and starts again at the real price.
  void TurnToSuspects() {
    suspects_wait_until_.reset();
    const bool is_underpriced = traversal_.hurry() == Hurry::kUnderpriced;
    const bool lost_paths = traversal_.frontier().least_dropped_stall() != kEndlessStall;
    const Exploration search = traversal_.Summarize();
    for (TestRecord& record : records_.all()) {
      if (std::exchange(record.is_suspect, false) || !is_underpriced || lost_paths) continue;
      const TestProof proof = Judge(record, search);
      if (proof.verdict == ProofVerdict::kProved) record.early_proof = proof.reason;
    }
    if (is_underpriced) traversal_.Restart(Hurry::kPriced);
  }

  bool IsUnderpriced(const SymbolicWorld& world) const {
    return world.has_hurried() && traversal_.hurry() == Hurry::kUnderpriced;
  }

  void RunPath(const Frontier::Start& start) {
    IgnoredOutput output;
    bool is_news = false;
    traversal_.RunPath(start, output,
                       [&](const Path& path, const SymbolicWorld& world, const RunResult& run) {
                         if (!world.IsReal() && WouldCount(path, world, run)) {
                           return traversal_.Restart(Hurry::kNever);
                         }
                         for (const auto& failed : records_.Note(run, path.stage())) {
                           TestRecord& record = records_.all()[failed.record];
                           if (!Improves(record, path)) continue;
                           IsUnderpriced(world) ? Suspect(record) : Keep(failed, path, world, run);
                           is_news = path.has_ended() && !IsUnderpriced(world);
                         }
                       });
    if (is_news) CompleteWitnesses(start);
  }

  // A path that met another after its failure has a witness for only part of the run.
  void CompleteWitnesses(const Frontier::Start& start) {
    const Hurry hurry = traversal_.hurry();
    traversal_.RunAgain(start,
                        [&](const Path& path, const SymbolicWorld& world, const RunResult& run) {
                          for (const auto& failed : records_.Note(run, path.stage())) {
                            TestRecord& record = records_.all()[failed.record];
                            if (!record.counterexample || !record.counterexample->witness.empty())
                              continue;
                            IsUnderpriced(world) ? Suspect(record) : Keep(failed, path, world, run);
                          }
                        });
    // Only the time limit keeps that run from failing again, or a search that starts anew.
    for (TestRecord& record : records_.all()) {
      if (!record.counterexample || !record.counterexample->witness.empty()) continue;
      record.counterexample.reset();
      if (hurry == traversal_.hurry() && !record.is_suspect)
        traversal_.NoteGap({"the search reached its time limit"});
    }
  }

  void Keep(const TestRecords::Failed& failed, const Path& path, const SymbolicWorld& world,
            const RunResult& run) {
    TestRecord& record = records_.all()[failed.record];
    Witness witness = world.MakeWitness();
    if (runner_ == TestRunner::kMocha) witness.mocha_timeout = mocha_timeout_;
    record.counterexample = {
        .exit_code = IsProcessEnd(run.reason) ? run.exit_code : 1,
        .stall = Millis(path.solver().stall()),
        .witness = path.has_ended() ? "" : traversal_.WitnessText(std::move(witness)),
        .error = failed.failure};
    world.Explain(*record.counterexample);
    const auto doubt = std::ranges::find_if(
        path.gaps(), [&](const Gap& gap) { return gap.casts_doubt && gap.stage <= failed.stage; });
    record.doubt = doubt == path.gaps().end() ? "" : doubt->cause;
  }

  // Why the search has not covered every run of the stages below `end`.
  std::vector<std::string> CausesBefore(int end, const Exploration& search) const {
    std::vector<std::string> causes;
    for (const Gap& gap : traversal_.gaps()) {
      if (gap.stage < end && causes.size() < kMostCausesInReason) causes.push_back(gap.cause);
    }
    if (std::ranges::count(search.assumptions, kNoEarlyWakeUp) > 0) {
      causes.push_back(absl::StrCat("the search assumes that ", kNoEarlyWakeUp));
    }
    const bool has_paths_left = traversal_.frontier().Has([&](int stage, bool is_covered) {
      if (stage >= end) return int64_t{0};
      return is_covered ? traversal_.StallOfCoveredNews() : kEndlessStall;
    });
    const std::string budget =
        traversal_.spent_budget().value_or("the search stopped once it had each verdict");
    if (has_paths_left && std::ranges::count(causes, budget) == 0) causes.push_back(budget);
    return causes;
  }

  TestProof Judge(const TestRecord& record, const Exploration& search) const {
    TestProof proof{.name = record.name, .seen_to_pass = record.seen_to_pass};
    if (record.site != kNoSite) proof.location = subject_.Locate(record.site);
    const std::string causes = absl::StrJoin(CausesBefore(record.end_stage, search), ", and ");
    if (record.counterexample && !record.seen_to_pass && !record.doubt.empty()) {
      // What fails whatever the timing more likely lacks something that only a real Node has.
      const std::string& message = record.counterexample->error->message;
      proof.reason = absl::StrCat("every run that was tried fails (",
                                  message.substr(0, message.find('\n')), "), but ", record.doubt);
    } else if (record.counterexample) {
      Refute(record, causes.empty(), proof);
    } else if (record.early_proof) {
      proof.verdict = ProofVerdict::kProved;
      proof.reason = *record.early_proof;
    } else if (!record.seen_to_pass && (record.seen_skipped || causes.empty())) {
      proof.verdict = ProofVerdict::kSkipped;
      proof.reason = "it does not run, or its result does not count";
    } else if (!causes.empty()) {
      proof.reason = absl::StrCat("no run that was tried fails, but ", causes);
    } else {
      proof.verdict = ProofVerdict::kProved;
      proof.reason = absl::StrCat("no timing", UpToBound(), " makes it fail");
    }
    return proof;
  }

  void Refute(const TestRecord& record, bool is_complete, TestProof& proof) const {
    Order& order = proof.counterexample.emplace(*record.counterexample);
    const Frontier& frontier = traversal_.frontier();
    order.stall_is_least = order.stall.count() <= std::min(frontier.LeastStall(record.end_stage),
                                                           frontier.least_dropped_stall());
    proof.verdict = ProofVerdict::kRefuted;
    const bool always = is_complete && !record.seen_to_pass && !record.seen_skipped;
    proof.reason = always ? absl::StrCat("it fails under every timing", UpToBound())
                          : absl::StrCat("it fails ", order.reason);
  }

  std::string UpToBound() const {
    if (!traversal_.met_max_stall()) return "";
    return absl::StrCat(" with up to ", options_.max_stall.value_or(Millis(0)).count(),
                        " ms of stall");
  }

  Proof Conclude() {
    if (traversal_.frontier().least_dropped_stall() != kEndlessStall) {
      traversal_.NoteGap({"the search ran out of memory for waiting paths"});
    }
    Proof proof{.search = traversal_.Summarize(), .runner = runner_};
    std::vector<TestRecord> tests(records_.all().begin() + 1, records_.all().end());
    std::ranges::stable_sort(tests, {}, &TestRecord::site);
    for (const TestRecord& record : tests) proof.tests.push_back(Judge(record, proof.search));

    const TestRecord& own_record = records_.all().front();
    TestProof whole = Judge(own_record, proof.search);
    const bool tests_tell_all = whole.verdict == ProofVerdict::kProved ||
                                HasVerdict(proof.tests, ProofVerdict::kRefuted) ||
                                HasVerdict(proof.tests, ProofVerdict::kUnknown);
    if (runner_ == TestRunner::kNone || own_record.counterexample || !tests_tell_all) {
      proof.tests.push_back(std::move(whole));
    }
    for (const ProofVerdict verdict :
         {ProofVerdict::kProved, ProofVerdict::kUnknown, ProofVerdict::kRefuted}) {
      if (HasVerdict(proof.tests, verdict)) proof.verdict = verdict;
    }
    proof.search.causes = CausesBefore(own_record.end_stage, proof.search);
    proof.search.complete = proof.search.causes.empty();
    proof.search.exhaustive = proof.search.complete && !traversal_.met_max_stall();
    return proof;
  }

  Subject& subject_;
  const SearchOptions& options_;
  const Millis mocha_timeout_;
  Traversal traversal_;
  TestRecords records_;
  TestRunner runner_ = TestRunner::kNone;
  // If there is a suspect: the count of paths at which the search turns to it.
  std::optional<uint64_t> suspects_wait_until_;
};

}  // namespace

absl::StatusOr<Proof> Prove(Subject& subject, const SearchOptions& options, Millis mocha_timeout) {
  return Prover(subject, options, mocha_timeout).Run();
}

}  // namespace tickwise::engine
