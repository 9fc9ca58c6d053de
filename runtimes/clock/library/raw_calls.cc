// The system calls that libuv, Abseil and Rust make by number. Any thread.

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>

#include "runtimes/clock/library/file_times.h"
#include "runtimes/clock/library/links.h"
#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

// The same on every architecture, and newer than the headers that we build against.
constexpr long kIoUringSetup = 425;

using Words = std::array<long, 6>;

long CallKernel(long number, const Words& words) {
  return TICKWISE_REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

long Futex(const Words& words) {
  const auto operation = static_cast<int>(words[1]);
  const int command = operation & FUTEX_CMD_MASK;
  if ((command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) || words[3] == 0) {
    return CallKernel(SYS_futex, words);
  }
  return WaitOnFutex(words[0], operation, words[2], *reinterpret_cast<timespec*>(words[3]),
                     words[5]);
}

long CallOnClock(long number, const Words& words) {
  switch (number) {
    case SYS_futex:
      return Futex(words);
    case kIoUringSetup:
      // Work in a ring has no thread that we could see. libuv then uses epoll_ctl and its pool.
      errno = ENOSYS;
      return -1;
    case SYS_sendmmsg:
      return sendmmsg(static_cast<int>(words[0]), reinterpret_cast<mmsghdr*>(words[1]),
                      static_cast<unsigned>(words[2]), static_cast<int>(words[3]));
    case SYS_statx: {
      const long result = CallKernel(number, words);
      if (result == 0) MakeTimesVirtual(*reinterpret_cast<struct statx*>(words[4]));
      return result;
    }
    default:
      return CallKernel(number, words);
  }
}

}  // namespace

extern "C" long syscall(long number, ...) noexcept {
  Words words;
  va_list arguments;
  va_start(arguments, number);
  for (long& word : words) word = va_arg(arguments, long);
  va_end(arguments);
  return OnClock() ? CallOnClock(number, words) : CallKernel(number, words);
}

}  // namespace tickwise::shared_clock
