// The two ways in which a hosted loop moves on: on virtual time, when a client asks it to advance,
// or by itself along with the wall clock. LoopSession calls the one for its loop's clock, while it
// holds its lock.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "service/loops/loop_listeners.h"
#include "service/loops/recorded_loop.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

// One advance. It outlives its stream, so that a retry or a new Attach can take it up. On the wall
// clock it only waits for the loop's end.
struct AdvanceState {
  bool in_attach = false;
  // The highest AttachRequest.attempt that has come for it.
  uint32_t attempt = 0;
  // The stream that last ran it, while that is open.
  const LoopListener* owner = nullptr;
  // Its events follow the first of these, and reach to the second once it is over.
  uint64_t after_sequence = 0;
  std::optional<uint64_t> last_sequence;
  // Absent while it runs, and if it was left unfinished.
  std::optional<v1::Stop> stop;
  SteadyClock::duration time_spent{0};
};

class VirtualTimeDriver {
 public:
  // The advance that has begun and not stopped, if there is one.
  const std::shared_ptr<AdvanceState>& advance() const { return advance_; }
  // Leaves an earlier advance unfinished, or fails if a stream still runs that one.
  absl::Status Begin(RecordedLoop& loop, const engine::Goal& goal,
                     std::shared_ptr<AdvanceState> state);
  // Requires an advance. If that stops, sets all of its `stop` but the loop's description.
  std::optional<engine::Halt> RunSlice(RecordedLoop& loop, const Limits& limits);

 private:
  // Both are null between advances.
  std::shared_ptr<AdvanceState> advance_;
  std::unique_ptr<engine::Advance> stepper_;
};

class WallClockDriver {
 public:
  // The time since the loop was created.
  engine::Micros Now() const;
  std::optional<engine::Halt> RunSlice(RecordedLoop& loop, const Limits& limits);
  // When to run the slice after one that ended with `halt`; nothing if only a call can wake it.
  std::optional<SteadyClock::time_point> NextSlice(RecordedLoop& loop,
                                                   std::optional<engine::Halt> halt) const;

 private:
  const SteadyClock::time_point created_ = SteadyClock::now();
  uint64_t finished_at_last_wait_ = 0;
};

}  // namespace tickwise::service
