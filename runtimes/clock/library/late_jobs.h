// Makes a job of libuv's thread pool late. control.cjs asks for it on a loop's thread, and the
// pool's thread that takes the job pauses before it does the work.
#pragma once

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// For the next job that the calling thread submits.
void DelayNextJob(Nanos delay);

}  // namespace tickwise::shared_clock
