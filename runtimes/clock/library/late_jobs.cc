// The official Node has libuv built in, so only its calls to libc can be seen. The pool's one mutex
// is enough: a loop's thread releases it once for each job that it submits, a thread of the pool
// once for each that it takes, and jobs are taken in order.

#include "runtimes/clock/library/late_jobs.h"

#include <pthread.h>

#include <utility>

#include "runtimes/clock/library/readings.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

// Guarded by the pool's mutex.
class Queue {
 public:
  void Submit(Nanos delay) {
    ++submitted_;
    if (delay > Nanos(0)) late_[submitted_ % late_.size()] = {submitted_, delay};
  }

  Nanos Take() {
    // It may be one from before we began to count.
    if (taken_ == submitted_) return Nanos(0);
    const Late& late = late_[++taken_ % late_.size()];
    return late.number == taken_ ? late.delay : Nanos(0);
  }

 private:
  struct Late {
    uint64_t number;
    Nanos delay;
  };

  uint64_t submitted_ = 0;
  uint64_t taken_ = 0;
  std::array<Late, 1024> late_{};
};

constinit Queue queue;
constinit std::atomic<pthread_mutex_t*> pool_mutex = nullptr;
constinit thread_local bool finding_pool = false;
constinit thread_local Nanos next_delay{0};

// Submits an empty job. A loop of our own, which never runs, keeps that from the script's.
void FindPool() {
  static constinit std::atomic<bool> begun = false;
  static constinit preload::UvStorage loop{};
  static constinit preload::UvStorage request{};
  // Lets the pool empty its queue.
  Pause(Nanos(0));
  if (begun.exchange(true) || uv_loop_init(&loop) != 0) return;
  finding_pool = true;
  uv_queue_work(&loop, &request, [](void*) {}, nullptr);
}

}  // namespace

void DelayNextJob(Nanos delay) {
  if (delay > Nanos(0) && pool_mutex == nullptr) FindPool();
  next_delay = delay;
}

extern "C" int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  const auto unlock = TICKWISE_REAL(pthread_mutex_unlock);
  if (std::exchange(finding_pool, false)) pool_mutex = mutex;
  if (mutex != pool_mutex) return unlock(mutex);
  if (RunsLoop()) {
    queue.Submit(std::exchange(next_delay, Nanos(0)));
    return unlock(mutex);
  }
  const Nanos delay = queue.Take();
  const int result = unlock(mutex);
  if (delay > Nanos(0)) Pause(delay);
  return result;
}

}  // namespace tickwise::shared_clock
