// Moves the clock of one run: to the earliest deadline when no thread can run, and at real speed
// while the run may be waiting for something outside it. RunOnClock steps it, on one thread.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtimes/clock/outside_parties.h"
#include "runtimes/clock/process_tree.h"
#include "runtimes/clock/shared_clock.h"
#include "runtimes/clock/spinners.h"

namespace tickwise::shared_clock {

// Sets a new clock to the real time, before its run starts.
void StartClock(SharedClock& clock);

class Supervisor {
 public:
  struct Limits {
    Nanos skipped;
    int64_t few_jumps;
    Nanos idle;
  };

  // `take_output` empties the run's pipes, and says whether they had anything. A thread may have
  // been waiting for that.
  Supervisor(SharedClock& clock, pid_t keeper, Limits limits, std::function<bool()> take_output);

  // Does what is due. Returns the real time until the next step is.
  Nanos Step();

  // Empty unless the run has hung.
  const std::string& hang() const { return hang_; }
  const std::vector<std::string>& outside_parties() const { return outside_parties_; }

 private:
  Nanos KeepRealTime();
  void LookAtRun();
  void OnQuiet(const Survey& survey);
  void Remember(const OutsideParties& parties);
  void JumpTo(Thread& waiter);
  bool HasWaitedOut(Nanos deadline);
  void NoteIdle(const Survey& survey);

  Thread* EarliestWaiter();
  void FreeEndedThreads(const std::vector<Sleeper>& known_alive);

  bool CanBeginEra();
  void MoveClock(Nanos time);

  SharedClock& clock_;
  const Limits limits_;
  const std::function<bool()> take_output_;
  ProcessTree tree_;
  Spinners spinners_;

  int crowding_ = 1;
  int64_t jumps_ = 0;
  Nanos skipped_{0};
  std::string hang_;
  std::vector<std::string> outside_parties_;

  // All of these are real times.
  Nanos last_jump_;
  Nanos last_look_{0};
  Nanos last_cleaning_{0};
  Nanos era_open_until_{0};
  // When `state` was first seen.
  struct Since {
    int64_t state = -1;
    Nanos time{0};

    Nanos Lasted(int64_t current);
  };
  Since idle_;
  Since same_deadline_;
};

}  // namespace tickwise::shared_clock
