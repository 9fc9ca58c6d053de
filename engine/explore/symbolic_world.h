// The world of one path of a search. Each clock reading and each end of a job is a variable, and
// the Path decides a comparison that could go either way. The loop calls it on the search's thread.
// docs/exploring.md defines the stall that it charges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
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
  struct Options {
    ClockValues clock_values = ClockValues::kTried;
    bool ignores_output = false;
    // Whether the path ends in a state that an earlier one was in.
    bool merges = true;
    // Whether it compares the guest's whole state at any checkpoint, and not only as a test ends.
    bool compares_states = false;
    // Whether AssumeStallBelow has an effect.
    bool leaves_out_long_stalls = true;
  };

  // The first two must outlive the world.
  SymbolicWorld(Path& path, const Subject& subject, Options options)
      : path_(path), subject_(subject), options_(options) {}

  // For the solution of least stall. Leaves the profile and fingerprint empty.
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
  // For each test that has ended, how many callbacks had run by then.
  const std::vector<int64_t>& callbacks_by_test() const { return callbacks_by_test_; }

  Time ReadClock(Moment moment) override;
  int Choose(int count) override;
  PipeWrite OverfillPipe(int64_t room) override;
  void NoteFileJobsMatter() override { splits_file_calls_ = true; }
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
  void NoteTestEnd() override;
  Micros Elapsed() const override { return Millis(ValueOf(now_)); }

  // In symbolic_io.cc.
  OperationId Start(const Operation& operation) override;
  std::optional<Time> Poll(const PollRequest& request, std::vector<OperationId>& ready) override;

  // In symbolic_script_clock.cc.
  MarkId Mark(ScriptClock clock, Site site) override;
  void SpinUntil(MarkId mark, Micros duration) override;
  Micros ReadScriptClock(ScriptClock clock, Site site) override;
  void NoteTimerDue(Time due) override { due_times_.push_back(due); }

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

  void Run(Job& job, Time start);
  std::optional<size_t> ChooseNext(const PollRequest& request, const std::vector<Job>& batch);
  void Take(size_t index, std::vector<Job>& batch);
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

  std::vector<Job> jobs_;
  OperationId next_operation_ = 0;
  int busy_threads_ = 0;
  Time last_poll_;

  std::vector<SpinMark> marks_;
  std::optional<Time> last_date_;
  // Of timers, among them cleared ones, that had not fallen due at the script's last reading.
  std::vector<Time> due_times_;
  std::vector<Micros> script_clock_;
  uint64_t script_clock_digest_ = 0;
  int64_t script_reads_in_a_row_ = 0;
};

}  // namespace tickwise::engine
