// Puts into words what must happen for an order to appear, such as "if 4 ms pass before the timer
// from job.js:4 fires". SymbolicWorld notes the incidents during a run and calls this after it, on
// the search's thread.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/explore/stall_solver.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

// One place where a path could differ from a run with no stall.
struct Incident {
  enum class Kind : uint8_t {
    // These five happened if `span` has slack.
    kInstant,
    kLateWakeUp,
    kSlowOperation,
    kShortBusyWait,
    kDateAhead,
    // These are choices.
    kMissedPoll,
    kOvertaking,
    kUnusualChoice,
    kFullPipe,
    // No incident, but a callback by which those around it are placed.
    kLandmark,
  };

  Kind kind = Kind::kInstant;
  Landmark landmark = Landmark::kTimer;
  // Of an instant; for the others only the site counts.
  Moment moment;
  StallSolver::Constraint span;
  // The operation that was overtaken.
  Site other_site = kNoSite;
};

// Says what must happen for the path with these incidents, as Order::reason.
std::string ExplainIncidents(const std::vector<Incident>& incidents, const StallSolver& solver,
                             const Subject& subject);

}  // namespace tickwise::engine
