// What Node's clocks show: Date, the high-resolution clock and the loop's own. The hooks for them
// are here, and run on any thread. Polling and control.cjs also call this, on a loop's thread.
#pragma once

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// Whether the calling thread has a libuv loop, as those that run JavaScript do.
bool RunsLoop();

// From the next poll until a timer of this duration is due, the loop's clock is 1 ms ahead.
void ShortenSleep(Nanos duration);

// Before each poll. Returns how far the loop's clock has just stepped ahead.
Nanos StepLoopClock();

}  // namespace tickwise::shared_clock
