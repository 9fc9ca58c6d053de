#include "runtimes/preload/controlled_loop.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

namespace tickwise::preload {
namespace {

// After this many readings with none by the loop, the script is busy-waiting.
constexpr int64_t kExactScriptReads = 5000;

engine::Millis NextRealMillisecond(clockid_t clock) {
  timespec time;
  TICKWISE_REAL(clock_gettime)(clock, &time);
  return std::chrono::seconds(time.tv_sec) + engine::Millis(time.tv_nsec / 1'000'000 + 1);
}

timespec ToTimespec(engine::Micros time) {
  return {.tv_sec = time.count() / 1'000'000, .tv_nsec = time.count() % 1'000'000 * 1000};
}

}  // namespace

ControlledLoop::ControlledLoop(std::unique_ptr<Schedule> schedule)
    : schedule_(std::move(schedule)),
      monotonic_origin_(NextRealMillisecond(CLOCK_MONOTONIC)),
      date_origin_(NextRealMillisecond(CLOCK_REALTIME) + schedule_->DateLead()) {
  uv_async_init(loop_, &wake_up_, [](void*) {});
  uv_unref(&wake_up_);
}

std::optional<timespec> ControlledLoop::ReadClock(clockid_t clock) {
  if (clock == CLOCK_MONOTONIC) return ToTimespec(monotonic_origin_ + ReadScriptClock());
  if (clock == CLOCK_REALTIME) return ToTimespec(date_origin_ + ReadScriptClock());
  if (clock != CLOCK_MONOTONIC_COARSE) return std::nullopt;
  const engine::Millis time = poll_end_ ? *poll_end_ : schedule_->ReadLoopClock(now_);
  poll_end_.reset();
  now_ = std::max<engine::Micros>(now_, time);
  script_reads_in_a_row_ = 0;
  return ToTimespec(monotonic_origin_ + time);
}

engine::Micros ControlledLoop::ReadScriptClock() {
  return now_ += engine::Micros(++script_reads_in_a_row_ > kExactScriptReads ? 50 : 1);
}

int ControlledLoop::Poll(std::span<epoll_event> events) {
  // Not epoll's argument: to measure idle time, libuv first asks without waiting.
  const int timeout_ms = uv_backend_timeout(loop_);
  operations_.BeginPoll();
  schedule_->BeginPoll(operations_);
  int count = Collect(events);

  if (count == 0 && timeout_ms < 0) {
    const std::vector<int64_t> finishable = operations_.Finishable();
    if (!finishable.empty()) operations_.Finish(finishable.front());
    count = Collect(events, timeout_ms);
  }
  std::optional<engine::Millis> timed_out_at;
  if (count == 0) {
    timed_out_at =
        engine::Millis(uv_now(loop_)) + engine::Millis(std::max(timeout_ms, 0)) - monotonic_origin_;
    uv_async_send(&wake_up_);
    count = Collect(events);
  }
  poll_end_ = schedule_->EndPoll(now_, timed_out_at);
  return count;
}

int ControlledLoop::Collect(std::span<epoll_event> events, int real_timeout_ms) {
  const int count = TICKWISE_REAL(epoll_wait)(uv_backend_fd(loop_), events.data(),
                                              static_cast<int>(events.size()), real_timeout_ms);
  return operations_.Arrange(events.first(std::max(count, 0)));
}

}  // namespace tickwise::preload
