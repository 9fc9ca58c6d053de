#include "runtimes/clock/library/sleeps.h"

#include <unistd.h>

#include <ctime>
#include <utility>

#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

constinit thread_local bool measuring_cpu = false;
// A thread that polls in short sleeps must not hold the clock for ever.
constinit thread_local int short_sleeps_left = 1000;

// Returns false if the sleep is to be real. In a Node it then counts as work, and takes no time on
// the clock: whether a thread has to back off from a lock is a matter of chance.
bool SleepOnClock(Nanos duration) {
  if (!OnClock()) {
    // `sleep 1` takes a whole virtual second, even if Node is busy when it begins.
    if (membership.clock != nullptr && duration > kMillisecond) Clock().RunAtRealSpeed();
    return false;
  }
  if (std::exchange(measuring_cpu, false) || Wait::InProgress()) return false;
  if (duration < kMillisecond && short_sleeps_left > 0) {
    --short_sleeps_left;
    return false;
  }
  Pause(duration);
  return true;
}

}  // namespace

void NoteRawReading() { measuring_cpu = true; }

extern "C" {

int nanosleep(const timespec* duration, timespec* rest) {
  return SleepOnClock(ToNanos(*duration)) ? 0 : TICKWISE_REAL(nanosleep)(duration, rest);
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* rest) {
  Nanos duration = ToNanos(*time);
  if (timespec now; (flags & TIMER_ABSTIME) != 0 && clock_gettime(clock, &now) == 0) {
    duration -= ToNanos(now);
  }
  return SleepOnClock(duration) ? 0 : TICKWISE_REAL(clock_nanosleep)(clock, flags, time, rest);
}

int usleep(useconds_t duration) {
  return SleepOnClock(std::chrono::microseconds(duration)) ? 0 : TICKWISE_REAL(usleep)(duration);
}

unsigned sleep(unsigned duration) {
  return SleepOnClock(std::chrono::seconds(duration)) ? 0 : TICKWISE_REAL(sleep)(duration);
}

}  // extern "C"

}  // namespace tickwise::shared_clock
