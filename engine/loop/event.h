// What a loop reports about a run: one Event for each callback that it runs, and the Observer that
// receives events and output. The loop calls its observer on the thread that drives it.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/world/time.h"

namespace tickwise::engine {

enum class Phase : uint8_t {
  kMain,
  kTimers,
  kPending,
  kPoll,
  kCheck,
  kClose,
  kBeforeExit,
  kExit,
  // The browser's.
  kTask,
  kRender,
};

// Witnesses depend on these numbers: only append.
enum class CallbackKind : uint8_t {
  kMain,
  kTimeout,
  kInterval,
  kImmediate,
  kNextTick,
  kMicrotask,
  kIo,
  kClose,
  kMessage,
  // A batch of calls that reached a hosted loop from outside.
  kExternal,
  kRejection,
  kUncaughtException,
  kBeforeExit,
  kExit,
  // The browser's.
  kDomEvent,
  kAnimationFrame,
};

// The guest's own name for a piece of its code; a loop only hands it back.
using CallbackId = uint32_t;

// A piece of guest code and where it came from.
struct Callback {
  CallbackId id = 0;
  // Where it was scheduled.
  Site site = kNoSite;
  // The sequence number of the event that scheduled it; 0 if none did.
  uint32_t parent = 0;
  // A serial number, from 1, given when it is queued; 0 if it never was in the loop's queues.
  uint32_t ticket = 0;
};

// One run of one callback.
struct Event {
  // From 1, which is the main script.
  uint64_t sequence = 0;
  Micros time{0};
  // 0 before the loop starts.
  uint64_t iteration = 0;
  Phase phase = Phase::kMain;
  CallbackKind kind = CallbackKind::kMain;
  Callback callback;
};

enum class Stream : uint8_t { kStdout, kStderr };

// Output belongs to the last event that was reported.
class Observer {
 public:
  virtual ~Observer() = default;

  // Any piece of text, not always a whole line.
  virtual void OnOutput(Stream stream, std::string_view text) = 0;

  // Asked once. If false, the methods below are not called and a run is faster.
  virtual bool WantsEvents() const { return false; }
  // Before the callback runs.
  virtual void OnEvent(const Event& /*event*/, std::string_view /*label*/) {}

  // The same for the methods below. Requires WantsEvents.
  virtual bool WantsQueues() const { return WantsEvents(); }
  // The last event put a callback in a queue (an interval or a refreshed timer again, with the
  // same ticket), or took one out that will not run.
  virtual void OnQueued(CallbackKind /*kind*/, const Callback& /*callback*/,
                        std::string_view /*label*/) {}
  virtual void OnCancelled(const Callback& /*callback*/) {}
  // What was queued last is a new timer with this delay.
  virtual void OnDelay(double /*delay_ms*/) {}
  // The last event ends by throwing. The error is empty if it cannot be read.
  virtual void OnThrow(std::string_view /*error*/) {}
};

}  // namespace tickwise::engine
