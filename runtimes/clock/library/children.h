// Keeps the library loaded in a child whose environment was replaced, and starts processes and
// workers late. The hooks that start them are here, and run on any thread or just after a fork.
#pragma once

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// For the next one that the calling thread starts.
void DelayNextProcess(Nanos delay);
void DelayNextThread(Nanos delay);

// In a new process, before main. Not before exec, since the parent waits for that.
void StandIfStartedLate();

}  // namespace tickwise::shared_clock
