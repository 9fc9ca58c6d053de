// Decides whether a run in which every thread is blocked may be waiting for something that keeps
// real time. When in doubt, it is. Called by the supervisor, on its thread.
#pragma once

#include <string>
#include <vector>

#include "runtimes/clock/process_tree.h"
#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

struct OutsideParties {
  // As ClockedRun gives them, but one may repeat.
  std::vector<std::string> names;
  bool debugger = false;
  // A helper process is about to go on by itself, so the run is not quiet after all.
  bool about_to_run = false;
};

// Also frees the links of processes that have ended.
OutsideParties FindOutsideParties(SharedClock& clock, const ProcessTree& tree,
                                  const Survey& survey);

}  // namespace tickwise::shared_clock
