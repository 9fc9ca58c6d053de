// A page's setTimeout and setInterval, with the standard's rules for nesting. Guests and
// BrowserLoop call it, on the thread that drives the loop.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "engine/browser/task_queues.h"

namespace tickwise::engine {

class BrowserLoop;

// What a browser makes of a delay, before any nesting lengthens it.
Millis PageDelay(double delay_ms);

// setTimeout and setInterval. A timer's id is the ticket of its callback.
class PageTimers {
 public:
  PageTimers(BrowserLoop& loop, TaskQueues& tasks) : loop_(loop), tasks_(tasks) {}

  // `delay_ms` is as a script would pass it.
  uint32_t Start(double delay_ms, bool repeats, CallbackId callback, Site site);
  // Does nothing for an id that names no timer.
  void Clear(uint32_t id);
  // Nothing for a timer without a delay, or an id that names none.
  std::optional<Time> Deadline(uint32_t id) const;

  // Around a timer's task, which includes its microtasks.
  void BeginTask(uint32_t id);
  void EndTask(uint32_t id);

  void Snapshot(LoopSnapshot& snapshot) const;

 private:
  // How many timers led to a task. The standard starts again at a microtask; Chromium does not.
  struct Nesting {
    int standard = 0;
    int chromium = 0;
  };
  struct Timer {
    Callback callback;
    bool repeats = false;
    TimerRank rank;
    Nesting nesting;
    // Only for a delay above zero.
    Time deadline;
    // Nothing while a timeout runs.
    std::optional<TaskQueues::Key> task;
  };

  // Counts the timer as nested in `outer`, and lengthens its delay if that is too deep.
  void Nest(Timer& timer, Nesting outer);
  void Queue(Timer& timer);
  void Repeat(Timer& timer);
  Time NextOnGrid(Time last, Millis period, Time now);

  BrowserLoop& loop_;
  TaskQueues& tasks_;
  std::map<uint32_t, Timer> timers_;
  Nesting running_;
  uint64_t starts_ = 0;
};

}  // namespace tickwise::engine
