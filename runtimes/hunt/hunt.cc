// The search goes in rounds. Each packs the open trials and the next probes into runs, waits for
// them all, and reads them in order, so that what it finds does not depend on which ends first.
#include "runtimes/hunt/hunt.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "runtimes/hunt/casebook.h"
#include "runtimes/hunt/inquiry.h"
#include "runtimes/hunt/survey.h"
#include "runtimes/hunt/trial.h"

namespace tickwise::hunt {
namespace {

// With no --runs, the plan goes on past its first step until it has had this much CPU time, or
// for a large suite the time of this many runs.
constexpr absl::Duration kCheapCpu = absl::Seconds(16);
constexpr int kRunsOfLargeSuite = 40;

struct Run {
  PackedRun packed;
  Exploration::Probes probes = {};
  absl::StatusOr<RunRecord> record = RunRecord();
};

class Search {
 public:
  Search(Runner& runner, const HuntOptions& options)
      : runner_(runner), options_(options), jobs_(options.jobs) {
    findings_.command = options.command;
  }

  absl::StatusOr<Findings> Conduct() {
    RETURN_IF_ERROR(TakeSurvey());
    RETURN_IF_ERROR(TryBrokenTestsPlainly());
    exploration_.emplace(survey_, options_.shard, options_.max_stall_ms, options_.seed);
    casebook_.emplace(context_, *exploration_);
    while (!ShouldStop()) {
      ShowProgress();
      std::vector<Run> round = PlanRound();
      if (round.empty()) return Report(/*finished=*/true);
      Perform(round);
      for (Run& run : round) RETURN_IF_ERROR(Read(run));
      Advance();
    }
    return Report(/*finished=*/false);
  }

 private:
  absl::Duration TimeLeft() const { return options_.time_limit - (absl::Now() - started_); }
  bool ShouldStop() const { return options_.interrupted() || TimeLeft() <= absl::ZeroDuration(); }
  int RunsLeft() const { return options_.runs ? *options_.runs - findings_.runs : jobs_; }

  RunRequest NewRequest() const {
    RunRequest request;
    if (survey_.runs() > 0) request.usual = survey_.span();
    request.stop = [this] { return ShouldStop(); };
    return request;
  }

  absl::Status TakeSurvey() {
    while (survey_.WantsRun() && RunsLeft() > 0) {
      ShowProgress();
      RunRequest request = NewRequest();
      request.survey = true;
      ASSIGN_OR_RETURN(const RunRecord record, runner_.Run(request));
      if (record.stopped) break;
      ++findings_.runs;
      outside_parties_.insert(record.outside_parties.begin(), record.outside_parties.end());
      survey_.Add(record);
    }
    if (!survey_.shared().empty()) TakeTurns(absl::StrCat("each uses ", *survey_.shared().begin()));
    return absl::OkStatus();
  }

  void TakeTurns(std::string_view reason) {
    if (std::exchange(jobs_, 1) == 1) return;
    findings_.notes.push_back(absl::StrCat("Runs took turns, because ", reason, "."));
  }

  absl::Status TryBrokenTestsPlainly() {
    RunRequest request = NewRequest();
    request.plain = true;
    for (const auto& [test, result] : survey_.tests()) {
      if (result.failed && options_.shard.Has(test)) request.files.insert(test.file);
    }
    if (request.files.empty()) return absl::OkStatus();
    if (request.files.contains("")) request.files.clear();
    ASSIGN_OR_RETURN(plain_, runner_.Run(request));
    return absl::OkStatus();
  }

  Depth WantedDepth() const {
    if (options_.runs) return Depth::kEndless;
    const int runs = std::min<int>(kRunsOfLargeSuite, survey_.tests().size() / 4);
    const bool cheap = exploring_cpu_ < std::max(kCheapCpu, survey_.cpu() * runs);
    return cheap ? Depth::kWholePlan : Depth::kEveryLine;
  }

  std::vector<Run> PlanRound() {
    const std::set<TestKey> resting = casebook_->UnderInquiry();
    const Depth depth = WantedDepth();
    int probing = context_.hurry && !resting.empty() ? 0 : std::min(RunsLeft(), jobs_);
    if (!exploration_->HasWork(depth, resting)) probing = 0;

    std::vector<Trial*> trials = casebook_->OpenTrials();
    if (!context_.hurry) trials = DueTrials(std::move(trials), probing > 0);
    std::vector<Run> round;
    for (PackedRun& packed : Pack(trials)) round.push_back({std::move(packed)});

    // Probes ride along with trials where they can, and fill the cores that are left.
    const Setting open = {.mixed = true};
    for (size_t i = 0; probing > 0; ++i) {
      if (i == round.size()) {
        if (i > 0 && i % jobs_ == 0) break;
        round.push_back({{.setting = open}});
      }
      if (round[i].packed.setting != open) continue;
      round[i].probes = exploration_->Fill(round[i].packed, depth, resting);
      --probing;
    }
    std::erase_if(round, [](const Run& run) { return run.packed.files.empty(); });
    return round;
  }

  RunRequest RequestFor(const PackedRun& packed) const {
    RunRequest request = NewRequest();
    request.delays = packed.delays;
    request.thorough = packed.setting.thorough;
    const bool probes_need_all = packed.setting.mixed && casebook_->files_depend();
    const auto is_test_file = [&](const std::string& file) { return survey_.IsTestFile(file); };
    if (!packed.setting.whole_command && !probes_need_all && packed.files != survey_.test_files() &&
        std::ranges::all_of(packed.files, is_test_file)) {
      request.files = packed.files;
    }
    return request;
  }

  void Perform(std::vector<Run>& round) {
    const auto exclusive = std::ranges::stable_partition(
        round, [](const Run& run) { return !run.packed.setting.exclusive; });
    const size_t side_by_side = round.size() - exclusive.size();
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t i = next++; i < side_by_side; i = next++) {
        round[i].record = runner_.Run(RequestFor(round[i].packed));
      }
    };
    {
      std::vector<std::jthread> others;
      for (size_t i = 1; i < std::min<size_t>(jobs_, side_by_side); ++i) others.emplace_back(work);
      work();
    }
    for (Run& run : exclusive) run.record = runner_.Run(RequestFor(run.packed));
  }

  absl::Status Read(Run& run) {
    RETURN_IF_ERROR(run.record.status());
    const RunRecord& record = *run.record;
    if (record.stopped) return absl::OkStatus();
    outside_parties_.insert(record.outside_parties.begin(), record.outside_parties.end());
    exploration_->NoteReached(record.reached);
    for (Trial* trial : run.packed.trials) {
      trial->result = survey_.Judge(record, trial->test, TotalMs(trial->delays));
      // Another test's failure may have ended the run first. It is then tried again by itself.
      trial->answered = trial->result || !std::exchange(trial->setting.mixed, false);
    }
    if (run.probes.empty()) {
      ++findings_.follow_up_runs;
    } else {
      ++findings_.runs;
      exploring_cpu_ += record.cpu;
      ReadProbes(run, record);
    }
    return absl::OkStatus();
  }

  void ReadProbes(Run& run, const RunRecord& record) {
    const std::vector<Lead> leads = LeadsIn(record, run.packed.delays, survey_);
    for (const Lead& lead : leads) {
      const bool probed = run.probes.contains(lead.test);
      const bool tried = std::ranges::count(run.packed.trials, lead.test, &Trial::test) > 0;
      if (probed || (!tried && !lead.follows_failure)) casebook_->AddLead(lead);
    }
    for (auto& [owner, probe] : run.probes) {
      const std::optional<TestResult> result = survey_.Judge(record, owner, 0);
      if (!result) {
        if (!leads.empty()) exploration_->PutBack(owner, std::move(probe));
      } else if (!result->failed && survey_.tests().contains(owner)) {
        for (const auto& [id, ms] : probe.delays) {
          if (ms != MostMsAt(survey_.point(id), options_.max_stall_ms)) continue;
          (probe.delays.size() == 1 ? context_.harmless : context_.harmless_in_group).insert(id);
        }
      }
    }
  }

  void Advance() {
    // Enough for the rounds that confirm a failure.
    context_.hurry = TimeLeft() < survey_.span().real * (kConfirmations + 3);
    context_.width = jobs_;
    casebook_->Advance(/*side_by_side=*/jobs_ > 1);
    if (const std::optional<TestKey>& test = casebook_->disturbed()) {
      TakeTurns(absl::StrCat("\"", TestOf(*test, {}, findings_).name,
                             "\" failed beside another run but not alone"));
    }
  }

  void ShowProgress() const {
    Progress progress = {.runs = findings_.runs + findings_.follow_up_runs};
    if (casebook_) {
      progress.points = exploration_->points();
      progress.points_tried = exploration_->points_tried();
      progress.flaky = casebook_->flaky();
      progress.inquiries = static_cast<int>(casebook_->UnderInquiry().size());
    }
    options_.show_progress(progress);
  }

  Broken::PlainRun PlainRunOf(const TestKey& test) const {
    if (!plain_ || plain_->stopped) return Broken::PlainRun::kNotTried;
    const auto found = plain_->results.find(test);
    if (found != plain_->results.end()) {
      return found->second.failed ? Broken::PlainRun::kFails : Broken::PlainRun::kPasses;
    }
    // A suite or a file is not mentioned unless it fails.
    const bool any_failed =
        std::ranges::any_of(plain_->results, [](const auto& entry) { return entry.second.failed; });
    return any_failed ? Broken::PlainRun::kNotTried : Broken::PlainRun::kPasses;
  }

  Findings Report(bool finished) {
    const std::set<TestKey> reported = casebook_->Report(findings_);
    for (const auto& [key, result] : survey_.tests()) {
      if (!options_.shard.Has(key) || reported.contains(key)) continue;
      Test test = TestOf(key, result, findings_);
      if (result.failed) {
        findings_.broken.push_back(
            {std::move(test), result.message, PlainRunOf(key), result.hangs});
      } else {
        findings_.steady.push_back(std::move(test));
      }
    }
    if (survey_.runs() == 0)
      findings_.notes.emplace_back("The command had not yet run to its end.");
    using End = Findings::End;
    // A hurried search skips probes and shrinking, so the limit cut it short as well.
    if (finished && !context_.hurry) {
      findings_.end = RunsLeft() > 0 ? End::kPlanDone : End::kRunLimit;
    } else {
      findings_.end = options_.interrupted() ? End::kInterrupted : End::kTimeLimit;
    }
    findings_.points = exploration_->points();
    findings_.points_tried = exploration_->points_tried();
    findings_.max_stall_ms = options_.max_stall_ms;
    findings_.seed = options_.seed;
    findings_.seconds = absl::ToDoubleSeconds(absl::Now() - started_);
    findings_.outside_parties.assign(outside_parties_.begin(), outside_parties_.end());
    return std::move(findings_);
  }

  Runner& runner_;
  const HuntOptions& options_;
  const absl::Time started_ = absl::Now();
  int jobs_;
  Survey survey_;
  std::optional<RunRecord> plain_;
  InquiryContext context_ = {.survey = survey_, .max_stall_ms = options_.max_stall_ms};
  std::optional<Exploration> exploration_;
  std::optional<Casebook> casebook_;
  absl::Duration exploring_cpu_;
  std::set<std::string> outside_parties_;
  Findings findings_;
};

}  // namespace

absl::StatusOr<Findings> Hunt(Runner& runner, const HuntOptions& options) {
  return Search(runner, options).Conduct();
}

}  // namespace tickwise::hunt
