// Stands in for the clocks and polls of a real Node's main loop, and answers as a Schedule decides.
// The preload's hooks call it, only on Node's main thread.
#pragma once

#include <sys/epoll.h>

#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>
#include <span>

#include "runtimes/preload/host.h"
#include "runtimes/preload/operations.h"
#include "runtimes/preload/schedule.h"

namespace tickwise::preload {

class ControlledLoop {
 public:
  explicit ControlledLoop(std::unique_ptr<Schedule> schedule);

  bool OwnsPoller(int fd) const { return fd == uv_backend_fd(loop_); }
  Operations& operations() { return operations_; }

  // CLOCK_MONOTONIC_COARSE is the loop's clock, and the script's are CLOCK_MONOTONIC and
  // CLOCK_REALTIME. Returns nothing for any other.
  std::optional<timespec> ReadClock(clockid_t clock);

  // As epoll_wait, but the wait passes on the clocks above. It always reports an event, so that
  // libuv asks once, and reads its clock once, in each poll phase.
  int Poll(std::span<epoll_event> events);

 private:
  int Collect(std::span<epoll_event> events, int real_timeout_ms = 0);
  engine::Micros ReadScriptClock();

  void* const loop_ = uv_default_loop();
  const std::unique_ptr<Schedule> schedule_;
  // What the real clocks showed at the start.
  const engine::Millis monotonic_origin_;
  const engine::Micros date_origin_;

  Operations operations_;
  UvStorage wake_up_;
  engine::Micros now_{0};
  // For the reading that follows a poll.
  std::optional<engine::Millis> poll_end_;
  int64_t script_reads_in_a_row_ = 0;
};

}  // namespace tickwise::preload
