// Node's setTimeout and setInterval. This class keeps the Timer objects, and its two subclasses
// hold the list algorithms before and from Node 11. Guests start timers and NodeLoop runs them in
// the timers phase, both on the thread that drives the loop.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "engine/loop/event.h"
#include "engine/loop/task.h"
#include "engine/node/timer.h"
#include "engine/node/timer_pool.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class NodeLoop;

// Valid until it is released.
using TimerId = Timer*;

// What Node makes of a delay: 1 for anything outside 1..2^31-1, NaN included.
double CoerceDelay(double delay_ms);

class Timers {
 public:
  explicit Timers(NodeLoop& loop) : loop_(loop) {}
  virtual ~Timers() = default;

  // For guests.

  struct Options {
    bool repeats = false;
    // False for Node's own timers that start unref'd, such as AbortSignal.timeout.
    bool refed = true;
  };
  TimerId Start(double delay_ms, Options options, CallbackId id, Site site);
  virtual void Clear(TimerId timer) = 0;
  virtual void Refresh(TimerId timer, Site site) = 0;
  virtual void SetRef(TimerId timer, bool refed, Site site) = 0;
  // The guest will not use `timer` again. It still fires.
  void Release(TimerId timer) { Unpin(*timer); }

  // For the loop.

  // Whether a libuv handle has expired by the cached clock.
  virtual bool AnyDue() = 0;
  // libuv's timers phase. Requires AnyDue().
  virtual Task RunDue() = 0;
  // The nearest libuv handle, ref'd or not.
  virtual std::optional<Time> NextDeadline() const = 0;
  virtual bool KeepsLoopAlive() const = 0;
  virtual void Snapshot(LoopSnapshot& snapshot) const = 0;
  // Whether they will all fire in one order, whatever the clock shows, unless one is set anew.
  virtual bool HaveFixedOrder() const { return false; }
  // Carries on with a list that a throw left to a tick (Node 8).
  virtual Task Resume(uint32_t /*list*/) { co_return Outcome::kReturned; }
  uint64_t live_count() const { return live_count_; }

 protected:
  virtual void Insert(Timer& timer, Site site) = 0;

  // These two set `destroyed` and keep the count of live timers. Destroy also tells the guest, and
  // frees the timer unless it is pinned.
  void Revive(Timer& timer) {
    if (std::exchange(timer.destroyed, false)) ++live_count_;
  }
  void Destroy(Timer& timer);
  // Keeps a timer in memory while a pass holds it.
  static void Pin(Timer& timer) { ++timer.pins; }
  void Unpin(Timer& timer) {
    if (--timer.pins > 0 || !timer.destroyed) return;
    timer.Unlink();
    pool_.GiveBack(timer);
  }

  static void SnapshotMembers(const TimerLink& list, LoopSnapshot& snapshot);

  NodeLoop& loop() const { return loop_; }

 private:
  NodeLoop& loop_;
  TimerPool pool_;
  uint64_t live_count_ = 0;
};

}  // namespace tickwise::engine
