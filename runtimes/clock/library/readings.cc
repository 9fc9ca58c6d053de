#include "runtimes/clock/library/readings.h"

#include <dlfcn.h>
#include <sys/time.h>

#include <cstdint>
#include <utility>

#include "runtimes/clock/library/creep.h"
#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/sleeps.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

struct LoopClock {
  // 0 on a thread with no loop.
  Nanos last_reading;
  Nanos ahead_until;
  // What `ahead_until` becomes at the next poll.
  Nanos requested_until;
};
constinit thread_local LoopClock loop_clock{};

Nanos ReadLoopClock() {
  ++ThisThread().turns;
  const Nanos now = Clock().Now();
  const Nanos reading = now < loop_clock.ahead_until ? now + kMillisecond : now;
  return loop_clock.last_reading = std::max(loop_clock.last_reading, reading);
}

// V8's helper threads read the clock when they please, so their readings must not move it.
Nanos Read(ScriptClock which) {
  if (RunsLoop() && !Wait::InProgress()) CreepOnReading(which);
  return Clock().Now() + (which == ScriptClock::kDate ? Clock().date_offset : Nanos(0));
}

// A script's high-resolution readings all come through uv_hrtime. V8 also reads that clock, itself,
// around each function that it compiles, which would look like a busy-wait while modules load.
constinit thread_local const void* last_reader = nullptr;
constinit thread_local const void* reader_in_libuv = nullptr;

void FindReaderInLibuv() {
  const auto hrtime = reinterpret_cast<uint64_t (*)()>(dlsym(RTLD_DEFAULT, "uv_hrtime"));
  if (hrtime == nullptr) return;
  hrtime();
  reader_in_libuv = last_reader;
}

Nanos ReadHighResolution(const void* reader) {
  last_reader = reader;
  return reader == reader_in_libuv ? Read(ScriptClock::kHighResolution) : Clock().Now();
}

}  // namespace

Nanos RealTime(clockid_t clock) {
  timespec time;
  TICKWISE_REAL(clock_gettime)(clock, &time);
  return ToNanos(time);
}

bool RunsLoop() { return loop_clock.last_reading != Nanos(0); }

void ShortenSleep(Nanos duration) {
  if (duration == Nanos(0)) {
    loop_clock.ahead_until = loop_clock.requested_until = Nanos(0);
    return;
  }
  const Nanos due = WholeMilliseconds(Clock().Now() + duration);
  loop_clock.requested_until = std::max(loop_clock.requested_until, due);
}

Nanos StepLoopClock() {
  const Nanos until = std::exchange(loop_clock.requested_until, Nanos(0));
  if (until == Nanos(0)) return Nanos(0);
  const Nanos now = Clock().Now();
  const bool steps = now >= loop_clock.ahead_until && now < until;
  loop_clock.ahead_until = std::max(loop_clock.ahead_until, until);
  return steps ? kMillisecond : Nanos(0);
}

extern "C" {

// libuv takes loop time from the coarse clock if that claims 1 ms, which sets those readings apart.
int clock_getres(clockid_t clock, timespec* resolution) noexcept {
  const int result = TICKWISE_REAL(clock_getres)(clock, resolution);
  if (OnClock() && clock == CLOCK_MONOTONIC_COARSE && resolution != nullptr) {
    *resolution = ToTimespec(kMillisecond);
  }
  return result;
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  Join();
  if (!OnClock()) return TICKWISE_REAL(clock_gettime)(clock, time);
  switch (clock) {
    case CLOCK_MONOTONIC_COARSE:
      if (!RunsLoop()) FindReaderInLibuv();
      *time = ToTimespec(ReadLoopClock());
      return 0;
    case CLOCK_MONOTONIC:
      *time = ToTimespec(ReadHighResolution(__builtin_return_address(0)));
      return 0;
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
      *time = ToTimespec(Read(ScriptClock::kDate));
      return 0;
    default:
      if (clock == CLOCK_MONOTONIC_RAW) NoteRawReading();
      return TICKWISE_REAL(clock_gettime)(clock, time);
  }
}

int gettimeofday(timeval* time, __timezone_ptr_t zone) noexcept {
  Join();
  if (!OnClock()) return TICKWISE_REAL(gettimeofday)(time, zone);
  const timespec exact = ToTimespec(Read(ScriptClock::kDate));
  *time = {exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

// OpenSSL checks certificates by it. One that was just made is valid, on whichever clock that was.
time_t time(time_t* copy) noexcept {
  Nanos date = RealTime(CLOCK_REALTIME);
  if (OnClock()) date = std::max(date, Clock().Now() + Clock().date_offset);
  const time_t seconds = ToTimespec(date).tv_sec;
  if (copy != nullptr) *copy = seconds;
  return seconds;
}

}  // extern "C"

}  // namespace tickwise::shared_clock
