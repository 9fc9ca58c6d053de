// Puts into words what must happen for an order to appear, such as "if 4 ms pass between line 1 and
// line 2". SymbolicWorld notes the incidents during a run and calls this after it, on the search's
// thread.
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
    // These four happened if `span` has slack.
    kInstant,
    kLateWakeUp,
    kSlowOperation,
    kShortBusyWait,
    // These are choices.
    kMissedPoll,
    kOvertaking,
    kUnusualChoice,
    kFullPipe,
  };

  Kind kind = Kind::kInstant;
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
