// Finds threads that compute without end, such as `while (true);` in a worker that a timer is to
// stop. They call no hook, so only the supervisor can see them, on its thread. After a second, time
// may pass as fast as such a thread uses CPU time, which is no faster than in a plain run.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "runtimes/clock/process_tree.h"
#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

class Spinners {
 public:
  explicit Spinners(SharedClock& clock) : clock_(clock) {}

  // Call it often while the run is busy. It looks for new ones once in each `period`.
  void Watch(ProcessTree& tree, Nanos period);
  // The run was quiet, so none spins.
  void Reset();

  const std::set<ThreadId>& threads() const { return spinning_; }

  // Returns up to `wanted` of the time that they have earned, in whole milliseconds if less.
  Nanos Spend(Nanos wanted);

 private:
  struct Stretch {
    uint64_t turns = 0;
    // The thread's CPU time, up to which nothing is owed.
    Nanos paid_until;
  };

  uint64_t TurnsOf(ThreadId id) const;

  SharedClock& clock_;
  std::map<ThreadId, Stretch> stretches_;
  std::set<ThreadId> spinning_;
  Nanos next_search_{0};
};

}  // namespace tickwise::shared_clock
