// How a thread waits for a virtual time. It posts its deadline and blocks in the kernel with no
// real time-out; the supervisor sends a signal when the deadline's turn has come. The hooks for
// timed waits call this, on whichever thread waits.
#pragma once

#include <ctime>

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// Once in a process, before its first wait.
void PrepareToWait();

// The calling thread's entry.
Thread& ThisThread();

// Keeps a deadline posted while the thread blocks. A thread has at most one.
class Wait {
 public:
  enum class Kind : uint8_t {
    // The blocking call is given kernel_deadline().
    kTimed,
    // The blocking call only fails with EINTR. It can miss a signal, so that is sent again.
    kInterruptible,
  };

  Wait(Nanos deadline, Kind kind);
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait();

  static bool InProgress();

  bool due() const;
  // Absolute, and far off on any clock until the wait is due; then it is in the past. glibc reads
  // it again after each signal, which is how a wait on a condition ends.
  const timespec* kernel_deadline() const;
};

// Stops the calling thread for a virtual time, and at least until all others are waiting.
void Pause(Nanos duration);

// As the futex system call, for a wait with a time-out.
long WaitOnFutex(long address, int operation, long value, const timespec& timeout, long mask);

}  // namespace tickwise::shared_clock
