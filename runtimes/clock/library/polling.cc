#include "runtimes/clock/library/polling.h"

#include <sys/epoll.h>

#include <cerrno>
#include <utility>

#include "runtimes/clock/library/creep.h"
#include "runtimes/clock/library/links.h"
#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/readings.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

// By descriptor, the events that its loop last asked for. Higher ones are never late.
constinit std::array<std::atomic<uint32_t>, 65536> interests{};

// The descriptors of one thread that are to be ready late. libuv's events are level-triggered, so
// one that is dropped comes again.
class LateDescriptors {
 public:
  void Add(int fd, Nanos delay) {
    if (const Late* const late = Find(fd); late != nullptr && late->until != Nanos(0)) return;
    Remove(fd);
    if (delay > Nanos(0) && count_ < late_.size()) late_[count_++] = {.fd = fd, .delay = delay};
  }

  void Remove(int fd) {
    if (Late* const late = Find(fd)) *late = late_[--count_];
  }

  void OnNewInterest(int fd) {
    if (Late* const late = Find(fd)) late->silenced = false;
  }

  // Drops the events that must wait, and silences their descriptors. Returns how many remain.
  int Hold(int poller, std::span<epoll_event> events) {
    const auto held = std::ranges::remove_if(events, [&](const epoll_event& event) {
      Late* const late = Find(event.data.fd);
      if (late == nullptr) return false;
      if (late->until == Nanos(0)) late->until = Clock().Now() + late->delay;
      late->poller = poller;
      // A hang-up is reported whatever the interest, but thus only once.
      if (!std::exchange(late->silenced, true)) Watch(*late, EPOLLONESHOT);
      return true;
    });
    return static_cast<int>(events.size() - held.size());
  }

  // Lets those go whose time has come. Returns when the next one's comes.
  Nanos Release(int poller) {
    Nanos next = kNever;
    for (size_t index = count_; index-- > 0;) {
      const Late late = late_[index];
      if (late.until == Nanos(0) || late.poller != poller) continue;
      if (late.until > Clock().Now()) {
        next = std::min(next, late.until);
      } else {
        Watch(late, interests[late.fd]);
        Remove(late.fd);
      }
    }
    return next;
  }

 private:
  struct Late {
    int fd;
    int poller = 0;
    Nanos delay;
    // 0 until it is ready.
    Nanos until{0};
    bool silenced = false;
  };

  Late* Find(int fd) {
    const std::span in_use(late_.data(), count_);
    const auto found = std::ranges::find(in_use, fd, &Late::fd);
    return found == in_use.end() ? nullptr : &*found;
  }

  static void Watch(const Late& late, uint32_t events) {
    epoll_event event = {.events = events, .data = {.u64 = static_cast<uint64_t>(late.fd)}};
    TICKWISE_REAL(epoll_ctl)(late.poller, EPOLL_CTL_MOD, late.fd, &event);
  }

  std::array<Late, 128> late_{};
  size_t count_ = 0;
};

constinit thread_local LateDescriptors late_descriptors;

int Poll(int poller, epoll_event* events, int capacity, int timeout_ms, const sigset_t* mask) {
  const Nanos start = Clock().Now() - StepLoopClock();
  const Nanos deadline = timeout_ms < 0 ? kNever : start + timeout_ms * kMillisecond;
  if (RunsLoop()) CreepOnPoll();
  while (true) {
    const Nanos wake_at = std::min(deadline, late_descriptors.Release(poller));
    int count = 0;
    if (timeout_ms == 0) {
      count = TICKWISE_REAL(epoll_pwait)(poller, events, capacity, 0, mask);
    } else {
      const Wait wait(wake_at, Wait::Kind::kInterruptible);
      count = TICKWISE_REAL(epoll_pwait)(poller, events, capacity, -1, mask);
      if (count < 0 && errno == EINTR && wait.due()) count = 0;
    }
    if (count < 0) return count;
    count = late_descriptors.Hold(poller, {events, static_cast<size_t>(count)});
    if (count > 0 || Clock().Now() >= deadline) return count;
  }
}

}  // namespace

void DelayReadiness(int fd, Nanos delay) {
  if (fd >= 0 && fd < std::ssize(interests)) late_descriptors.Add(fd, delay);
}

extern "C" {

int epoll_pwait(int poller, epoll_event* events, int capacity, int timeout, const sigset_t* mask) {
  if (OnClock()) return Poll(poller, events, capacity, timeout, mask);
  return TICKWISE_REAL(epoll_pwait)(poller, events, capacity, timeout, mask);
}

int epoll_wait(int poller, epoll_event* events, int capacity, int timeout) {
  return epoll_pwait(poller, events, capacity, timeout, nullptr);
}

// libuv also deletes each descriptor that it closes, whether it was watching that or not.
int epoll_ctl(int poller, int operation, int fd, epoll_event* event) noexcept {
  const int result = TICKWISE_REAL(epoll_ctl)(poller, operation, fd, event);
  if (!OnClock() || fd < 0) return result;
  const int error = errno;
  if (operation == EPOLL_CTL_DEL) {
    late_descriptors.Remove(fd);
    ForgetLink(fd);
  } else if (result == 0) {
    if (fd < std::ssize(interests)) interests[fd] = event->events;
    late_descriptors.OnNewInterest(fd);
    if (operation == EPOLL_CTL_ADD) NoteWatched(fd);
  }
  errno = error;
  return result;
}

}  // extern "C"

}  // namespace tickwise::shared_clock
