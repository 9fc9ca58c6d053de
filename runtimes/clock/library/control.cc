// Answers control.cjs, on the thread that asks. A request is the reading of a link that does not
// exist, /tickwise-clock/REQUEST/NANOSECONDS/DESCRIPTOR, and the answer is the time. Unlike a
// variable or an add-on, that works in every worker and needs no permission.

// The fortified headers define readlink inline.
#undef _FORTIFY_SOURCE

#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "runtimes/clock/library/children.h"
#include "runtimes/clock/library/late_jobs.h"
#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/polling.h"
#include "runtimes/clock/library/readings.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

constexpr std::string_view kPrefix = "/tickwise-clock/";

bool Obey(std::string_view request, Nanos time, int fd) {
  if (request == "pause") {
    Pause(time);
  } else if (request == "job") {
    DelayNextJob(time);
  } else if (request == "ready") {
    DelayReadiness(fd, time);
  } else if (request == "process") {
    DelayNextProcess(time);
  } else if (request == "worker") {
    DelayNextThread(time);
  } else if (request == "short") {
    ShortenSleep(time);
  } else {
    return request == "now";
  }
  return true;
}

}  // namespace

extern "C" ssize_t readlink(const char* path, char* answer, size_t size) noexcept {
  if (!OnClock() || !std::string_view(path).starts_with(kPrefix)) {
    return TICKWISE_REAL(readlink)(path, answer, size);
  }
  char request[16];
  int64_t time = 0;
  int fd = 0;
  if (std::sscanf(path + kPrefix.size(), "%15[a-z]/%" SCNd64 "/%d", request, &time, &fd) != 3 ||
      time < 0 || !Obey(request, Nanos(time), fd)) {
    errno = EINVAL;
    return -1;
  }
  return std::min<ssize_t>(
      std::snprintf(answer, size, "%" PRId64, (Clock().Now() - Clock().start).count()), size);
}

}  // namespace tickwise::shared_clock
