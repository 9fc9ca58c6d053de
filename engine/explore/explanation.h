// Puts into words what must happen for an order to appear, such as "if 4 ms pass before the timer
// from job.js:4 fires". SymbolicWorld notes the incidents during a run and calls this after it, on
// the search's thread.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/explore/explore.h"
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
  // How many had begun.
  int64_t callbacks = 0;
};

// Says what must happen for the path with these incidents, in `reason` and `conditions`.
void ExplainIncidents(const std::vector<Incident>& incidents, const StallSolver& solver,
                      const Subject& subject, Order& order);

}  // namespace tickwise::engine
