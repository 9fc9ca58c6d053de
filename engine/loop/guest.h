// A Guest owns the code that a loop schedules: a program, a script, or a hosted loop's calls. The
// loop's driver has it run each callback, and it schedules more by calling the loop from inside
// Run. All calls come on the thread that drives the loop.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/loop/event.h"

namespace tickwise::engine {

// How a callback ended.
enum class Outcome : uint8_t {
  kReturned,
  // An exception unwound into the runtime, which abandons the drain or batch that it was in.
  kThrew,
  // An error goes to uncaughtException without unwinding, as an unhandled rejection does.
  kRaised,
  // process.exit(). The loop then runs the exit listener, unless the guest no longer reports one.
  kExited,
};

class Guest {
 public:
  virtual ~Guest() = default;

  // Called by the loop's driver, never by the loop. To end the whole run, call EventLoop::Stop.
  virtual Outcome Run(const Event& event) = 0;

  // For traces.
  virtual std::string Label(CallbackKind kind, CallbackId id) const = 0;

  // The one callback that tells every listener of kBeforeExit, kExit or kUncaughtException; nothing
  // if none listens. Asked at the moment of the event.
  virtual std::optional<Callback> Listener(CallbackKind kind) = 0;

  // The loop has let go of a timer: it fired for the last time or was cleared. Timers::Refresh
  // can still revive it.
  virtual void OnTimerIdle(CallbackId /*id*/) {}

  // The last exception is fatal. The guest prints it; the exit listener has run before.
  virtual void ReportFatalError() {}

  // For a search, between callbacks: appends the times that the guest may yet compare.
  virtual void AppendLiveTimes(std::vector<Time>& /*times*/) const {}
  // A digest of all that decides what the guest does when the `waiting` callbacks run, apart from
  // what it has printed. Nothing if it cannot tell.
  virtual std::optional<uint64_t> DigestState(std::span<const CallbackId> /*waiting*/) {
    return std::nullopt;
  }

  // The rest is for a guest with its own promise machinery, which does not use
  // EventLoop::QueueMicrotask. HasJobs says whether either method after it has a callback to give.
  virtual bool HasJobs() const { return false; }
  virtual std::optional<Callback> NextMicrotask() { return std::nullopt; }
  // The rejectionHandled and unhandledRejection events of one round, then nothing. Rejections that
  // arise meanwhile belong to the next round.
  virtual std::optional<Callback> NextRejectionEvent() { return std::nullopt; }
};

}  // namespace tickwise::engine
