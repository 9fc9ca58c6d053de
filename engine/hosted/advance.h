// Steps a hosted loop one callback at a time: towards a goal on virtual time, or along with a real
// clock. The service calls this while it holds the loop's lock.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/hosted/hosted_loop.h"
#include "engine/world/time.h"

namespace tickwise::engine {

// How far to run a hosted loop. With no time, callbacks or finish, it runs until it is idle.
struct Goal {
  std::optional<Micros> time;
  std::optional<uint64_t> callbacks;
  bool finish = false;
  uint64_t max_callbacks = 100'000;
};

// Why stepping cannot go on.
enum class Halt : uint8_t {
  kIdle,
  kGoalReached,
  kEnded,
  kCallbackBudget,
  kWaitingForIo,
  // The advance can go on after HostedLoop::FinishClientCallback.
  kNeedsClient,
};

// Takes a loop on virtual time towards a goal.
class Advance {
 public:
  Advance(HostedLoop& hosted, const Goal& goal);

  // Runs at most one callback of the same loop. Gives nothing if there is more to do.
  std::optional<Halt> Step(HostedLoop& hosted) const;

  const Goal& goal() const { return goal_; }

 private:
  std::optional<Halt> OnWaiting(HostedLoop& hosted) const;

  Goal goal_;
  uint64_t finished_before_;
};

// One step of a loop that follows a real clock, which now shows `present`. kGoalReached means that
// it has caught up: nothing is left to do until WakeUpTime, or until a call arrives.
std::optional<Halt> StepInRealTime(HostedLoop& hosted, Micros present);
std::optional<Micros> WakeUpTime(HostedLoop& hosted, Micros present);

}  // namespace tickwise::engine
