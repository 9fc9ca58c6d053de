// The file through which the command and its preloaded library talk: a Plan, then its steps. Both
// come from one build, so the layout needs no version.
#pragma once

#include <cstdint>

namespace tickwise::preload {

// Holds the file's path. Reading it from JavaScript is the signal to take control.
inline constexpr char kPlanVariable[] = "TICKWISE_PLAN";

// Each read of it gives the next number of the model's Math.random.
inline constexpr char kRandomVariable[] = "TICKWISE_RANDOM";

struct Plan {
  enum class Mode : uint64_t { kWitness, kErratic };

  Mode mode = Mode::kWitness;
  uint64_t seed = 0;
  // The bytes after which standard output's pipe is full, if it ever is, and whether it then stays
  // so until a poll reports room.
  int64_t pipe_room = -1;
  uint64_t pipe_waits_for_reader = 0;

  // The library's answers.
  uint64_t took_control = 0;
  // How often Node did something other than the witness's next step.
  uint64_t departures = 0;
};

struct PlanStep {
  // The operations that a poll reports follow it, in order.
  enum class Kind : uint64_t { kReading, kPoll, kOperation };

  Kind kind = Kind::kReading;
  // Milliseconds from the start of the main script, or an operation's number.
  int64_t value = 0;
};

}  // namespace tickwise::preload
