// The world of one path of a search. Each clock reading and each end of a job is a variable, and
// the Path decides a comparison that could go either way. The loop calls it on the search's thread.
// docs/exploring.md defines the stall that it charges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/explore/explanation.h"
#include "engine/explore/path.h"
#include "engine/world/witness.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class SymbolicWorld final : public World {
 public:
  // What a script sees when it reads a clock.
  enum class ClockValues : uint8_t {
    // Each value on a path of its own.
    kTried,
    // The time of the path so far, which is taken not to matter.
    kIgnored,
    // These two are no real clock's, and only show whether the values do matter.
    kStandingStill,
    kRacing,
  };
  // Whether hidden jobs are hurried; see symbolic_io.cc.
  enum class Hurry : uint8_t {
    kNever,
    // The stall is that of the run as it went, and a covered fork tries the other timings.
    kPriced,
    // The stall is no more than that of any timing, so it can rule out a cheap run but not give
    // one.
    kUnderpriced,
  };
  struct Options {
    ClockValues clock_values = ClockValues::kTried;
    bool ignores_output = false;
    // Whether the path ends in a state that an earlier one was in.
    bool merges = true;
    // Whether it compares the guest's whole state at any checkpoint, and not only as a test ends.
    bool compares_states = false;
    // Whether AssumeStallBelow has an effect.
    bool leaves_out_long_stalls = true;
    Hurry hurry = Hurry::kNever;
    // Only to show whether a script looks at a buffer that it has lent.
    bool fills_buffers_at_once = false;
  };

  // The first two must outlive the world.
  SymbolicWorld(Path& path, const Subject& subject, Options options)
      : path_(path), subject_(subject), options_(options) {}

  // Whether a real pool could give this run. Only a hurried one can fail to.
  bool IsReal() const { return !has_passed_threads_ || FitReadings().has_value(); }
  // For the solution of least stall. Leaves the profile and fingerprint empty. Requires IsReal().
  Witness MakeWitness() const;
  void Explain(Order& order) const {
    ExplainIncidents(incidents_, path_.solver(), subject_, order);
  }
  const std::set<std::string>& assumptions() const { return assumptions_; }
  bool script_saw_clock() const { return !script_clock_.empty(); }
  bool tries_clock_values() const {
    return script_saw_clock() && options_.clock_values == ClockValues::kTried;
  }
  // The bound with which AssumeStallBelow ended the path, or 0.
  Millis assumed_stall_bound() const { return assumed_stall_bound_; }
  // How many states it compared for Options::compares_states, and whether one ended the path.
  int compared_states() const { return compared_states_; }
  bool met_by_state() const { return met_by_state_; }
  bool has_lent_buffer() const { return has_lent_buffer_; }
  bool has_hurried() const { return has_hurried_; }
  // The script could tell that jobs were hurried, so this run does not stand for any other.
  bool hurry_shows() const { return hurry_shows_; }
  // For each test that has ended, how many callbacks had run by then.
  const std::vector<int64_t>& callbacks_by_test() const { return callbacks_by_test_; }

  // For a run that has ended, or has printed something unwanted: drops the forks that would do just
  // the same.
  void DropForksThatPrintTheSame(bool has_exited);

  Time ReadClock(Moment moment) override;
  int Choose(int count) override;
  PipeWrite OverfillPipe(int64_t room) override;
  void NoteFileJobsMatter() override;
  bool LendBuffer() override;
  void Busy(Micros duration) override;
  double Random(Site site) override;
  void NoteGap(std::string_view cause) override;
  void NoteAssumption(std::string_view assumption) override;
  void AssumeStallBelow(Millis stall, std::string_view assumption) override;
  bool IsSearching() const override { return true; }
  void Checkpoint(const LoopSnapshot& snapshot) override;
  bool IgnoresOutput() const override { return options_.ignores_output; }
  bool WantsCheckpoint() const override;
  void NoteLandmark(Landmark landmark, Site site) override;
  void NoteBacklog(Backlog backlog) override;
  void NoteTestEnd() override;
  Micros Elapsed() const override { return Millis(ValueOf(now_)); }

  // In symbolic_io.cc.
  OperationId Start(const Operation& operation) override;
  bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) override;
  void NoteReported() override { ++reported_count_; }
  void NoteHiddenJobsShow() override { hurry_shows_ = hurry_shows_ || IsHurrying(); }

  // In symbolic_script_clock.cc.
  MarkId Mark(ScriptClock clock, Site site) override;
  void SpinUntil(MarkId mark, Micros duration) override;
  Micros ReadScriptClock(ScriptClock clock, Site site) override;
  void NoteTimerDue(Time due) override;

 private:
  struct Reading {
    Time time;
    bool is_poll = false;
    std::vector<OperationId> ready;
  };
  struct Job {
    OperationId id = 0;
    Operation operation;
    Time start;
    // Nothing while it waits for a pool thread.
    std::optional<Time> finish;
    bool is_hurried = false;

    bool needs_thread() const { return is_pooled() && !is_hurried; }
    bool is_rushed() const { return is_hurried && operation.is_hidden; }
    bool is_instant() const { return is_pooled() && latency() == Millis(0); }
    bool is_pooled() const { return operation.kind == Operation::Kind::kPoolJob; }
    Millis latency() const;
  };
  struct SpinMark {
    ScriptClock clock = ScriptClock::kDate;
    Time start;
    int instant = 0;
    // The longest wait that has been made from it.
    std::optional<Micros> waited;
    uint64_t checkpoints_at_wait = 0;
  };

  static StallSolver::Constraint NoLater(Time a, Time b);
  int64_t ValueOf(Time time) const;
  std::string Where(Site site) const;
  bool Decide(Time a, Time b) override;
  void Require(Time earlier, Time later);
  void AbandonIfPathEnded();
  void Note(const Incident& incident) { incidents_.emplace_back(incident).callbacks = callbacks(); }
  // A variable that is `base` plus stall.
  Time AddPriced(Time base, Incident::Kind kind, Moment moment);
  // The next instant of the loop's thread. Requires `base` >= now_.
  Time AddInstant(Time base, Incident::Kind kind, Moment moment);

  bool IsHurrying() const { return hurries_ && open_requests_ > 0; }
  // Its end has no variable, and so no price.
  bool IsFree(const Job& job) const {
    return job.is_hurried && options_.hurry == Hurry::kUnderpriced;
  }
  void OpenRequest();
  void Run(Job& job, Time start);
  bool TakeNext(const PollRequest& request, std::vector<Job>& batch);
  std::optional<OperationId> ChooseNext(const PollRequest& request, const std::vector<Job>& batch,
                                        std::span<const Job> candidates);
  void Take(OperationId id, std::vector<Job>& batch);
  std::optional<std::vector<Witness::Reading>> FitReadings() const;
  std::vector<Witness::Reading> ReadingsAsRun() const;
  // Digests the jobs into `key`, and appends their times.
  void SnapshotJobs(uint64_t& key, std::vector<Time>& times) const;
  std::optional<Time> WakeUpTime(const PollRequest& request, const std::vector<Job>& batch);

  Time AddDate(Millis likely_lead);
  Micros TryClockValue(Micros least, Site site);
  void OfferDueTimes();
  Millis FixValue(Time time);

  Path& path_;
  const Subject& subject_;
  const Options options_;
  // The earliest that the next instant can be.
  Time now_;
  Micros busy_fraction_{0};
  // For each instant's variable, the busy time before it: two instants are at least that far apart.
  std::vector<std::optional<Millis>> busy_before_{Millis(0)};
  int last_instant_ = 0;
  // The least time that has passed since that instant.
  Millis busy_since_instant_{0};
  std::vector<Reading> readings_;
  std::vector<int> choices_;
  std::vector<size_t> busy_wait_readings_;
  PipeWrite pipe_write_ = PipeWrite::kAtOnce;
  int64_t pipe_room_ = 0;
  bool splits_file_calls_ = false;
  bool has_lent_buffer_ = false;
  std::vector<Incident> incidents_;
  std::set<std::string> assumptions_;
  Millis assumed_stall_bound_{0};
  std::vector<int64_t> callbacks_by_test_;
  uint64_t checkpoints_ = 0;
  int visits_in_stage_ = 0;
  // WantsCheckpoint has said yes, so the next checkpoint is of the guest's whole state.
  mutable bool expects_state_ = false;
  int compared_states_ = 0;
  bool met_by_state_ = false;
  absl::flat_hash_set<uint64_t> visited_keys_;

  // If only timers have run for a while, in an order that was fixed: how many forks came before.
  std::optional<size_t> forks_before_fixed_order_;

  // In flight, oldest first.
  std::vector<Job> jobs_;
  std::vector<Job> finished_jobs_;
  OperationId next_operation_ = 0;
  int busy_threads_ = 0;
  Time last_poll_;
  // For each operation of the last poll, how many forks the path had once it was chosen.
  std::vector<size_t> forks_by_place_;
  size_t reported_count_ = 0;
  uint32_t questions_at_poll_ = 0;

  // The requests in flight that have or had a hidden job. Either all are hurried or none.
  int open_requests_ = 0;
  bool hurries_ = false;
  bool has_hurried_ = false;
  bool hurry_shows_ = false;
  // A hurried job was in flight while the pool had more jobs than threads.
  bool has_passed_threads_ = false;

  std::vector<SpinMark> marks_;
  std::optional<Time> last_date_;
  // Of timers, among them cleared ones, that had not fallen due at the script's last reading.
  std::vector<Time> due_times_;
  std::vector<Micros> script_clock_;
  uint64_t script_clock_digest_ = 0;
  int64_t script_reads_in_a_row_ = 0;
};

}  // namespace tickwise::engine
