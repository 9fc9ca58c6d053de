#include "engine/explore/traversal.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickwise::engine {
namespace {

using ClockValues = SymbolicWorld::ClockValues;
using Hurry = SymbolicWorld::Hurry;

// Once one run has proved endless the search is incomplete in any case, so it spends little on the
// deep forks of that run, and on others like it.
constexpr size_t kMaxForksOfEndlessRun = 1000;
constexpr uint64_t kMaxCallbacksAfterEndlessRun = 5000;
// A script that sees its clock has endless paths, one for each value.
constexpr uint64_t kMaxPathsIfScriptSeesClock = 5000;
// Reading a script's whole state costs as much as several paths. So a small search does without,
// and a larger one goes on with it only while paths meet that way.
constexpr uint64_t kPathsBeforeComparingStates = 200;
constexpr int64_t kStatesToTry = 400;
constexpr int64_t kStatesEarnedByMeeting = 4;
constexpr size_t kMostNotes = 8;
constexpr size_t kMostGaps = 64;
constexpr const char* kOutOfTime = "the search reached its time limit";

void AddOnce(std::vector<std::string>& notes, const std::string& note) {
  if (notes.size() < kMostNotes && std::ranges::find(notes, note) == notes.end()) {
    notes.push_back(note);
  }
}

// Where output counts, some run is always wanted, and its stall must be real.
Hurry FirstHurry(const SearchOptions& options, bool ignores_output) {
  if (!options.takes_shortcuts) return Hurry::kNever;
  return ignores_output ? Hurry::kUnderpriced : Hurry::kPriced;
}

struct OutputDigest final : Observer {
  void OnOutput(Stream stream, std::string_view text) override {
    if (stream == Stream::kStdout) digest = Digest(digest, std::hash<std::string_view>()(text));
  }

  uint64_t digest = 0;
};

}  // namespace

Traversal::Traversal(Subject& subject, const SearchOptions& options, bool ignores_output)
    : subject_(subject),
      options_(options),
      world_options_{.clock_values =
                         options.ignores_clock_values ? ClockValues::kIgnored : ClockValues::kTried,
                     .ignores_output = ignores_output,
                     .leaves_out_long_stalls = !options.max_stall,
                     .hurry = FirstHurry(options, ignores_output)},
      fingerprint_(subject.Fingerprint()),
      limits_(options.limits),
      max_paths_(options.max_paths) {}

void Traversal::RunPath(Frontier::Start start, Observer& observer, OnEnd on_end) {
  const int64_t max_stall = options_.max_stall ? options_.max_stall->count() : kEndlessStall;
  Path path(start.deviations, start.is_covered, max_stall, states_);
  SymbolicWorld::Options options = world_options_;
  options.compares_states =
      notes_.paths >= kPathsBeforeComparingStates && state_debt_ < kStatesToTry;
  SymbolicWorld world(path, subject_, options);
  path_ = &path;
  world_ = &world;
  const RunResult run = subject_.Run(world, observer, limits_);
  ++notes_.paths;
  script_saw_clock_ = script_saw_clock_ || world.script_saw_clock();
  has_lent_buffer_ = has_lent_buffer_ || world.has_lent_buffer();
  has_hurried_ = has_hurried_ || world.has_hurried();
  world.hurry_shows() ? Restart(Hurry::kNever) : on_end(path, world, run);
  if (options.hurry != hurry()) return;
  // It could only have lowered a stall, so its loss is no gap.
  if (run.reason == EndReason::kInterrupted && start.is_covered) {
    return frontier_.PutBack(std::move(start));
  }

  if (options_.takes_shortcuts && !path.has_ended() && IsProcessEnd(run.reason)) {
    world.DropForksThatPrintTheSame(/*has_exited=*/true);
  }
  std::span<const Fork> forks = path.forks();
  if (run.reason == EndReason::kCallbackBudget) {
    limits_.max_callbacks = std::min(limits_.max_callbacks, kMaxCallbacksAfterEndlessRun);
    for (; forks.size() > kMaxForksOfEndlessRun; forks = forks.first(forks.size() - 1)) {
      NoteGap({WhyCutShort(run), forks.back().stall, forks.back().stage});
    }
  }
  for (const Gap& gap : path.gaps()) NoteGap(gap);
  if (!path.has_ended() && !IsProcessEnd(run.reason)) {
    NoteGap({WhyCutShort(run), path.solver().stall(), std::max(path.stage(), start.stage)});
  }
  for (const std::string& text : world.assumptions()) AddOnce(notes_.assumptions, text);
  for (const std::string& text : run.warnings) AddOnce(notes_.warnings, text);
  if (world.tries_clock_values()) max_paths_ = std::min(max_paths_, kMaxPathsIfScriptSeesClock);
  met_max_stall_ = met_max_stall_ || path.met_max_stall();
  assumed_stall_bound_ = std::max(assumed_stall_bound_, world.assumed_stall_bound());
  frontier_.Add(std::move(start), forks, world.tries_clock_values());
  state_debt_ += world.compared_states() - (world.met_by_state() ? kStatesEarnedByMeeting : 0);
}

void Traversal::Restart(Hurry hurry) {
  world_options_.hurry = hurry;
  assumed_stall_bound_ = Millis(0);
  has_hurried_ = met_max_stall_ = false;
  states_ = StateTable();
  frontier_ = Frontier();
  frontier_.PutBack({});
}

void Traversal::AbandonPath() {
  if (options_.takes_shortcuts) world_->DropForksThatPrintTheSame(/*has_exited=*/false);
  path_->End();
  world_->Abandon();
}

void Traversal::RunAgain(const Frontier::Start& start, OnEnd on_end) {
  SymbolicWorld::Options options = world_options_;
  options.merges = false;
  options.leaves_out_long_stalls = false;
  Path path(start.deviations, start.is_covered, kEndlessStall, states_);
  SymbolicWorld world(path, subject_, options);
  IgnoredOutput output;
  const RunResult run = subject_.Run(world, output, limits_);
  world.hurry_shows() || !world.IsReal() ? Restart(Hurry::kNever) : on_end(path, world, run);
}

std::optional<int> Traversal::FindStageThatNeedsClock() {
  if (!options_.ignores_clock_values || !script_saw_clock_) return std::nullopt;
  return FindStageThatDiffers({{ClockValues::kStandingStill}, {ClockValues::kRacing}});
}

void Traversal::DoubtLentBuffers() {
  if (!has_lent_buffer_) return;
  const std::optional<int> stage = FindStageThatDiffers(
      {{.clock_values = world_options_.clock_values, .fills_buffers_at_once = true}});
  if (stage) NoteGap({"the script looks at a Buffer while fs.read fills it", 0, *stage});
}

std::optional<int> Traversal::FindStageThatDiffers(
    std::initializer_list<SymbolicWorld::Options> others) {
  const std::vector<uint64_t> usual = DigestFirstPath({world_options_.clock_values});
  size_t stage = usual.size();
  for (const SymbolicWorld::Options& options : others) {
    const std::vector<uint64_t> other = DigestFirstPath(options);
    stage = std::min<size_t>(stage, std::ranges::mismatch(usual, other).in1 - usual.begin());
  }
  return stage < usual.size() ? std::optional(static_cast<int>(stage)) : std::nullopt;
}

std::vector<uint64_t> Traversal::DigestFirstPath(SymbolicWorld::Options options) {
  options.ignores_output = world_options_.ignores_output;
  options.merges = false;
  RunLimits limits = limits_;
  limits.max_callbacks = std::min(limits.max_callbacks, kMaxCallbacksAfterEndlessRun);
  Path path({}, /*is_covered=*/false, kEndlessStall, states_);
  SymbolicWorld world(path, subject_, options);
  OutputDigest output;
  const RunResult run = subject_.Run(world, output, limits);
  std::vector<uint64_t> digests;
  for (const int64_t callbacks : world.callbacks_by_test()) {
    digests.push_back(Digest(callbacks, static_cast<uint64_t>(run.tests.at(digests.size()).state)));
  }
  const uint64_t printed = world_options_.ignores_output ? 0 : output.digest;
  digests.push_back(Digest(Digest(printed, run.callbacks), run.exit_code));
  return digests;
}

bool Traversal::HasBudget() {
  if (notes_.paths >= max_paths_) {
    spent_budget_ = absl::StrCat("the search reached its budget of ", max_paths_, " paths");
  } else if (limits_.interrupted()) {
    spent_budget_ = kOutOfTime;
  }
  return !spent_budget_;
}

void Traversal::NoteGap(Gap gap) {
  auto known = std::ranges::find(gaps_, gap.cause, &Gap::cause);
  if (known == gaps_.end() && gaps_.size() < kMostGaps) return gaps_.push_back(std::move(gap));
  if (known == gaps_.end()) --known;
  known->stall = std::min(known->stall, gap.stall);
  known->stage = std::min(known->stage, gap.stage);
}

std::string Traversal::WitnessText(Witness witness) const {
  witness.profile = subject_.profile_name();
  witness.fingerprint = fingerprint_;
  return FormatWitness(witness);
}

Exploration Traversal::Summarize() const {
  Exploration result = notes_;
  for (const Gap& gap : gaps_) AddOnce(result.causes, gap.cause);
  // However many gaps there are, since a larger budget is what the user can give.
  if (spent_budget_ && std::ranges::count(result.causes, *spent_budget_) == 0) {
    result.causes.push_back(*spent_budget_);
  }
  return result;
}

std::string Traversal::WhyCutShort(const RunResult& run) const {
  if (run.reason == EndReason::kInterrupted) return kOutOfTime;
  if (run.reason != EndReason::kCallbackBudget) return absl::StrCat("in one run, ", run.message);
  return absl::StrCat("a run does not end within ", options_.limits.max_callbacks, " callbacks");
}

}  // namespace tickwise::engine
