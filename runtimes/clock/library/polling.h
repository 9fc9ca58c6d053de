// A loop's poll, with its time-out on the virtual clock and with descriptors that are ready late.
// The hooks for epoll are here. They, and control.cjs, call this on the loop's own thread.
#pragma once

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// The next event for `fd` is reported `delay` after it occurs.
void DelayReadiness(int fd, Nanos delay);

}  // namespace tickwise::shared_clock
