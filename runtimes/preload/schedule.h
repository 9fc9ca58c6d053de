// A Schedule decides what a real Node would leave to chance: by a witness, or at random.
// ControlledLoop asks it, on Node's main thread. Times count from the start of the main script.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>

#include "engine/world/time.h"
#include "runtimes/preload/operations.h"
#include "runtimes/preload/plan.h"

namespace tickwise::preload {

class Schedule {
 public:
  virtual ~Schedule() = default;

  // `now` is what the script's clocks show. Returns the loop's time, which never goes back.
  virtual engine::Millis ReadLoopClock(engine::Micros now) = 0;

  // Finishes those that this poll is to report.
  virtual void BeginPoll(Operations& operations) = 0;
  // As ReadLoopClock. A poll that nothing woke has a `timed_out_at`, and must not end before it:
  // a schedule may do only what a machine could.
  virtual engine::Millis EndPoll(engine::Micros now,
                                 std::optional<engine::Millis> timed_out_at) = 0;

  // How long before the loop clock's milliseconds those of Date turn.
  virtual engine::Micros DateLead() const = 0;
};

// Follows the steps, and counts in `plan` where it cannot. Past the last one nothing stalls.
std::unique_ptr<Schedule> MakeWitnessSchedule(Plan& plan, std::span<const PlanStep> steps);

// Stalls at random, and finishes operations in random polls and orders.
std::unique_ptr<Schedule> MakeErraticSchedule(uint64_t seed);

}  // namespace tickwise::preload
