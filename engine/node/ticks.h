// The nextTick queue, and the drain that runs it along with microtasks and rejection events. Guests
// add ticks and the loop drains after callbacks, both on the thread that drives the loop.
#pragma once

#include <cstdint>

#include "engine/loop/event.h"
#include "engine/loop/fifo.h"
#include "engine/loop/task.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class NodeLoop;

class Ticks {
 public:
  explicit Ticks(NodeLoop& loop) : loop_(loop) {}

  // For guests.

  // Returns false, and queues nothing, once the process is exiting.
  bool Add(CallbackId id, Site site);
  // A promise was rejected with no handler. Matters where NodeProfile::rejection_queues_a_tick.
  void NoteRejection();

  // For the loop.

  // Node 8's ways to carry on after a throw.
  void AddTimerListResumption(uint32_t list);
  void AddImmediatesResumption();

  // A throw in a tick abandons the drain and is the task's outcome.
  Task Drain();
  Task RunMicrotasks();
  uint64_t count() const { return queue_.size(); }
  void Snapshot(LoopSnapshot& snapshot) const;

 private:
  struct Tick {
    enum class Kind : uint8_t { kGuest, kTimerList, kImmediates, kMicrotasks };

    Kind kind = Kind::kGuest;
    Callback callback;
  };

  Task RunInternalTick(Tick tick);
  Task ReportRejections(bool& reported);

  NodeLoop& loop_;
  Fifo<Tick> queue_;
  bool has_microtasks_tick_ = false;
};

}  // namespace tickwise::engine
