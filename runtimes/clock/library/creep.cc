#include "runtimes/clock/library/creep.h"

#include <utility>

#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/waiting.h"

namespace tickwise::shared_clock {
namespace {

// A busy-wait is this many batches of readings in a row, with little work in each and no poll.
constexpr int kReadingsInBatch = 100;
constexpr int kFreeBatches = 10;
// By ScriptClock. The first is the stricter, since the garbage collector reads that clock too.
constexpr std::array<Nanos, 2> kMostWorkInBatch = {2 * kMillisecond, 20 * kMillisecond};

// A loop spins once it has polled this often at one time on the clock.
constexpr int kFreePolls = 4000;
constexpr int kPollsInBatch = 16;

struct Spin {
  // Returns the CPU time since the last call.
  Nanos EndBatch() {
    const Nanos cpu_time = RealTime(CLOCK_THREAD_CPUTIME_ID);
    return cpu_time - std::exchange(batch_start, cpu_time);
  }

  void Charge(Nanos work) {
    if ((unpaid += work) < kMillisecond) return;
    unpaid %= kMillisecond;
    if (!Clock().AtRealSpeed()) Pause(kMillisecond);
  }

  int64_t count;
  Nanos batch_start;
  Nanos unpaid;
};

constinit thread_local std::array<Spin, 2> readings{};
constinit thread_local Spin polls{};
constinit thread_local Nanos time_of_last_poll{};

}  // namespace

void CreepOnReading(ScriptClock which) {
  Spin& spin = readings[static_cast<size_t>(which)];
  const bool spinning = ++spin.count > kFreeBatches * kReadingsInBatch;
  if (!spinning) ++Clock().nanoseconds;
  if (spin.count % kReadingsInBatch != 0) return;
  const Nanos work = spin.EndBatch();
  if (spin.count > kReadingsInBatch && work > kMostWorkInBatch[static_cast<size_t>(which)]) {
    spin = {};
  } else if (spinning) {
    spin.Charge(work);
  }
}

void CreepOnPoll() {
  readings = {};
  if (WholeMilliseconds(Clock().Now()) != time_of_last_poll) polls = {};
  if (++polls.count >= kFreePolls && polls.count % kPollsInBatch == 0) {
    const Nanos work = polls.EndBatch();
    if (polls.count > kFreePolls) polls.Charge(work);
  }
  time_of_last_poll = WholeMilliseconds(Clock().Now());
}

}  // namespace tickwise::shared_clock
