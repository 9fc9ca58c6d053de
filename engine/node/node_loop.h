// NodeLoop is a Node process: the main script, libuv's loop, beforeExit and exit, in the order that
// docs/event-loop.md describes. A subject makes one for each run, and a HostedLoop keeps one.
// Guests schedule callbacks through its queues. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/loop/event_loop.h"
#include "engine/node/immediates.h"
#include "engine/node/io.h"
#include "engine/node/ports.h"
#include "engine/node/profile.h"
#include "engine/node/ticks.h"
#include "engine/node/timers.h"

namespace tickwise::engine {

class NodeLoop final : public EventLoop {
 public:
  // All four must outlive the loop.
  NodeLoop(const NodeProfile& profile, World& world, Observer& observer, const RunLimits& limits);

  // For guests.

  const NodeProfile& profile() const { return profile_; }
  Timers& timers() { return *timers_; }
  Immediates& immediates() { return immediates_; }
  Ticks& ticks() { return ticks_; }
  Io& io() { return io_; }
  Ports& ports() { return ports_; }
  // The main script is an ES module: its promise jobs go before its ticks. Call before Next.
  void TreatMainAsModule() { main_is_module_ = true; }
  // process._exiting. A guest that emits `exit` itself, in process.exit(), sets it first.
  bool exiting() const { return exiting_; }
  void set_exiting() { exiting_ = true; }

  // For the owner of a hosted loop, between steps.

  // Queues a callback for the next poll phase.
  void PostExternal(CallbackId id);
  // While held, the loop waits in poll like a server, and never reaches beforeExit.
  void HoldOpen(bool held) { held_open_ = held; }
  // Whether the loop would be alive without that hold.
  bool HasWork() const;
  uint64_t PendingCount() const override;

  // For the loop's queues.

  // uv_update_time, and the value that it left.
  Time ReadClock(Moment::Kind kind, Site site = kNoSite) {
    return cached_clock_ = world().ReadClock({kind, site});
  }
  Time cached_clock() const { return cached_clock_; }
  // uv_async_send: the next poll does not block.
  void WakeUp() { wake_up_pending_ = true; }
  // Whether Ticks::Drain has anything to do.
  bool NeedsDrain() const { return ticks_.count() > 0 || HasMicrotasks(); }
  // Back in native code after an outermost callback: drains, or else deals with its throw. Gives
  // kThrew if the callback or the drain threw.
  Task EndScope(Outcome outcome) {
    return outcome != Outcome::kReturned || NeedsDrain() ? DrainOrRecover(outcome) : Task::Done();
  }
  // Deals with any outcome but kReturned. Comes back only if a listener handled the error.
  Task Recover(Outcome outcome);

 private:
  // The life of the process, in process.cc.
  Task RunProcess(Callback main) override;
  Task RunMain(Callback main);
  Task Emit(CallbackKind event);
  Task Exit();
  Task DrainOrRecover(Outcome outcome);
  Task ExitWithFatalError();

  // libuv's loop.
  Task RunLoop();
  void UpdateClock();
  Task RunTimersPhase();
  Task RunPendingPhase();
  Task RunPollPhase();
  Task RunPendingPhaseAgain();
  Task RunCheckPhase();
  Task RunClosePhase();

  bool PollMayBlock() const;
  bool WakeUpWouldShow() const;
  // Waits for I/O and fills `ready_`. Returns false if the world cannot end the wait yet.
  bool TryPoll();
  Task PauseInPoll();
  Task RunPollCallbacks();
  Task RetryPending();
  Task DrainAndRunImmediates();
  bool DrainsBeforeImmediates();
  bool IsAlive() const { return held_open_ || immediates_.KeepsLoopAlive() || HasWork(); }
  bool HasActiveHandlesOrRequests() const;
  void Checkpoint();
  Backlog backlog() const override;

  const NodeProfile& profile_;
  std::unique_ptr<Timers> timers_;
  Immediates immediates_{*this};
  Ticks ticks_{*this};
  Io io_{*this};
  Ports ports_{*this};
  Fifo<Callback> externals_;
  std::optional<Callback> main_in_poll_;
  std::vector<OperationId> ready_;
  Time cached_clock_;
  bool wake_up_pending_;
  bool woken_ = false;
  bool held_open_ = false;
  bool main_is_module_ = false;
  bool exiting_ = false;
};

}  // namespace tickwise::engine
