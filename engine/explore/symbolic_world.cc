#include "engine/explore/symbolic_world.h"

#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/world/random.h"

namespace tickwise::engine {
namespace {

constexpr int kMostVariables = Time::kMaxVariables / 2;
// A path that has met no other for this long is unlikely to before its test ends.
constexpr int kMostCostlyVisitsInStage = 256;

}  // namespace

Witness SymbolicWorld::MakeWitness() const {
  Witness witness;
  auto fitted = has_passed_threads_ ? FitReadings() : std::nullopt;
  witness.readings = fitted ? *std::move(fitted) : ReadingsAsRun();
  witness.script_clock = script_clock_;
  witness.choices = choices_;
  witness.busy_wait_readings = busy_wait_readings_;
  witness.pipe_write = pipe_write_;
  witness.pipe_room = pipe_room_;
  witness.splits_file_calls = splits_file_calls_;
  return witness;
}

std::vector<Witness::Reading> SymbolicWorld::ReadingsAsRun() const {
  std::vector<Witness::Reading> readings;
  readings.reserve(readings_.size());
  for (const Reading& reading : readings_) {
    readings.push_back({Millis(ValueOf(reading.time)), reading.is_poll, reading.ready});
  }
  return readings;
}

void SymbolicWorld::DropForksThatPrintTheSame(bool has_exited) {
  // Those only move the timers in time, and this run has needed no stall for that.
  if (forks_before_fixed_order_) return path_.DropForksAfter(*forks_before_fixed_order_);
  // The rest of a poll's batch cannot change what its first callbacks print, except through a
  // question about times, a file that calls race for or a lent buffer. It can change the stall of
  // an order.
  if (has_exited || path_.question_count() != questions_at_poll_ || splits_file_calls_) return;
  if (reported_count_ < forks_by_place_.size()) {
    path_.DropForksAfter(forks_by_place_[reported_count_]);
  }
}

void SymbolicWorld::NoteBacklog(Backlog backlog) {
  if (backlog == Backlog::kAnything) forks_before_fixed_order_.reset();
  // Ticks that a throw has left may run before the next timer or after it.
  if (backlog == Backlog::kOrderedTimers && !forks_before_fixed_order_) {
    forks_before_fixed_order_ = path_.forks().size();
  }
}

bool SymbolicWorld::LendBuffer() {
  NoteAssumption("the script leaves a Buffer alone while fs.read fills it");
  splits_file_calls_ = has_lent_buffer_ = true;
  return options_.fills_buffers_at_once;
}

void SymbolicWorld::NoteFileJobsMatter() {
  splits_file_calls_ = true;
  NoteHiddenJobsShow();
}

Time SymbolicWorld::ReadClock(Moment moment) {
  const Time time = AddInstant(now_, Incident::Kind::kInstant, moment);
  if (!abandoned()) readings_.push_back({time, /*is_poll=*/false, {}});
  return time;
}

int SymbolicWorld::Choose(int count) {
  forks_before_fixed_order_.reset();
  const int choice = path_.Choose(count);
  choices_.push_back(choice);
  if (choice != 0) Note({.kind = Incident::Kind::kUnusualChoice});
  return choice;
}

PipeWrite SymbolicWorld::OverfillPipe(int64_t room) {
  forks_before_fixed_order_.reset();
  pipe_write_ = static_cast<PipeWrite>(path_.Choose(static_cast<int>(PipeWrite::kWhenRead) + 1));
  pipe_room_ = room;
  if (pipe_write_ != PipeWrite::kAtOnce) Note({.kind = Incident::Kind::kFullPipe});
  return pipe_write_;
}

void SymbolicWorld::Busy(Micros duration) {
  busy_fraction_ += duration;
  const Millis whole = std::chrono::floor<Millis>(busy_fraction_);
  now_ = now_ + whole;
  busy_since_instant_ += whole;
  busy_fraction_ %= Millis(1);
}

double SymbolicWorld::Random(Site site) {
  path_.NoteGap(absl::StrCat("the script calls Math.random", Where(site)));
  return World::Random(site);
}

void SymbolicWorld::NoteGap(std::string_view cause) { path_.NoteGap(cause, /*casts_doubt=*/true); }

void SymbolicWorld::NoteAssumption(std::string_view assumption) {
  if (!path_.has_ended()) assumptions_.emplace(assumption);
}

void SymbolicWorld::AssumeStallBelow(Millis stall, std::string_view assumption) {
  if (!options_.leaves_out_long_stalls || path_.has_ended()) return;
  if (path_.solver().stall() < stall.count()) return;
  NoteAssumption(assumption);
  assumed_stall_bound_ = stall;
  path_.End();
  Abandon();
}

void SymbolicWorld::NoteLandmark(Landmark landmark, Site site) {
  Note({.kind = Incident::Kind::kLandmark, .landmark = landmark, .moment = {.site = site}});
}

void SymbolicWorld::NoteTestEnd() {
  path_.BeginNextStage();
  callbacks_by_test_.push_back(callbacks());
  visits_in_stage_ = 0;
}

bool SymbolicWorld::WantsCheckpoint() const {
  // Paths that have seen different values never meet again.
  if (!options_.merges || !path_.WantsVisit() || tries_clock_values()) return false;
  const bool test_has_ended = visits_in_stage_ == 1 && path_.stage() > 0;
  return expects_state_ = test_has_ended ||
                          (options_.compares_states && visits_in_stage_ < kMostCostlyVisitsInStage);
}

void SymbolicWorld::Checkpoint(const LoopSnapshot& snapshot) {
  ++checkpoints_;
  const bool is_optional = std::exchange(expects_state_, false) && options_.compares_states;
  ++visits_in_stage_;
  if (!options_.merges || !path_.WantsVisit()) return;
  uint64_t key = Digest(script_clock_digest_ + path_.stage(), busy_fraction_.count());
  for (const uint64_t value : snapshot.values) key = Digest(key, value);
  for (const uint32_t ticket : snapshot.tickets) key = Digest(key, ticket);
  std::vector<LiveTime> times;
  const auto add = [&](Time time) {
    const int variable = VariableOf(time);
    times.push_back({variable, OffsetOf(time).count(), busy_before_[variable].has_value()});
  };
  add(now_);
  for (const Time time : snapshot.times) add(time);
  std::vector<Time> job_times;
  SnapshotJobs(key, job_times);
  for (const Time time : job_times) add(time);
  for (const SpinMark& mark : marks_) {
    if (!mark.waited) add(mark.start);
    key = Digest(key + static_cast<uint64_t>(mark.clock), mark.waited.value_or(Micros(0)).count());
  }
  if (last_date_) add(*last_date_);
  if (tries_clock_values()) add(Time());
  key = Digest(key, times.size());
  // A path that comes back to a state of its own may never end, which must not pass for a merge.
  if (options_.ignores_output && !visited_keys_.insert(key).second) return;
  path_.Visit(key, times);
  if (is_optional) ++compared_states_;
  met_by_state_ = is_optional && path_.has_ended();
  AbandonIfPathEnded();
}

StallSolver::Constraint SymbolicWorld::NoLater(Time a, Time b) {
  return {VariableOf(a), VariableOf(b), (OffsetOf(a) - OffsetOf(b)).count()};
}

int64_t SymbolicWorld::ValueOf(Time time) const {
  return path_.solver().value(VariableOf(time)) + OffsetOf(time).count();
}

std::string SymbolicWorld::Where(Site site) const {
  return site == kNoSite ? "" : absl::StrCat(" on ", subject_.Locate(site).phrase);
}

bool SymbolicWorld::Decide(Time a, Time b) {
  const StallSolver::Constraint question = NoLater(a, b);
  // Most questions are settled by the order of the two readings and the busy time between them.
  const std::optional<Millis> before_a = busy_before_[question.from];
  const std::optional<Millis> before_b = busy_before_[question.to];
  if (before_a && before_b) {
    const bool holds_with_no_stall = (*before_b - *before_a).count() >= question.gap;
    if (holds_with_no_stall == (question.from < question.to)) return holds_with_no_stall;
  }
  const bool holds = path_.Ask(question);
  AbandonIfPathEnded();
  return holds;
}

void SymbolicWorld::Require(Time earlier, Time later) {
  path_.Require(NoLater(earlier, later));
  AbandonIfPathEnded();
}

void SymbolicWorld::AbandonIfPathEnded() {
  if (path_.has_ended()) Abandon();
}

Time SymbolicWorld::AddPriced(Time base, Incident::Kind kind, Moment moment) {
  if (path_.solver().variable_count() >= kMostVariables) {
    NoteGap(absl::StrCat("a run reads its clock more than ", kMostVariables, " times"));
    path_.End();
    Abandon();
    return base;
  }
  const int variable = path_.solver().AddPriced(VariableOf(base), OffsetOf(base).count());
  const Time time = MakeTime(variable, Millis(0));
  busy_before_.resize(variable + 1);
  Note({.kind = kind, .moment = moment, .span = NoLater(base, time)});
  return time;
}

Time SymbolicWorld::AddInstant(Time base, Incident::Kind kind, Moment moment) {
  if (moment.kind == Moment::Kind::kCall) forks_before_fixed_order_.reset();
  const Time time = AddPriced(base, kind, moment);
  if (abandoned()) return now_ = time;
  busy_before_[VariableOf(time)] =
      busy_before_[last_instant_].value_or(Millis(0)) + std::exchange(busy_since_instant_, {});
  last_instant_ = VariableOf(time);
  busy_fraction_ = Micros(0);
  script_reads_in_a_row_ = 0;
  return now_ = time;
}

}  // namespace tickwise::engine
