// Joins a process to its run when the library is loaded, before main. Every hook asks here, on any
// thread, whether it has anything to do.
#pragma once

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

struct Membership {
  // Null outside a run.
  SharedClock* clock;
  // Only Node is on the clock. We do not know all the ways in which other programs wait.
  bool on_clock;
  bool debuggable;
  const char* library_path;
};

extern constinit Membership membership;

// Only the first call does anything. The hooks for clocks make it too, since a Node that is a
// shared library reads its time origin before our constructor runs.
void Join();

inline bool OnClock() { return membership.on_clock; }
// Requires a run.
inline SharedClock& Clock() { return *membership.clock; }

}  // namespace tickwise::shared_clock
