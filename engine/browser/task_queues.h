// The tasks that wait in a page, and which of them the standard lets run next. BrowserLoop and its
// timers call it, on the thread that drives the loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/loop/event.h"
#include "engine/world/world.h"

namespace tickwise::engine {

// Tasks of one source keep their order; between sources the standard promises none.
enum class TaskSource : uint8_t {
  // The only task of its source: a request's next stage, a frame.
  kOwn,
  // AbortSignal.timeout. Ordered among themselves as timers are.
  kAbortTimeout,
  // Each port's next message. Ordered by MessageRank.
  kPort,
  kDomManipulation,
  // DOMContentLoaded and load, which Chromium puts first.
  kLoading,
  kPostedMessage,
  kUserInteraction,
  // Ordered by TimerRank instead.
  kTimer,
};

// A timer waits for those that started before it and whose delay is no longer.
struct TimerRank {
  uint64_t started = 0;
  Millis delay{0};
};

// The standard has all ports share one queue, in the order of posting. Chromium queues a task for a
// port's first message, and once that is delivered, tasks for all that wait behind it.
struct MessageRank {
  uint32_t posted = 0;
  uint32_t queued_by_chromium = 0;
};

struct PageTask {
  TaskSource source = TaskSource::kOwn;
  CallbackKind kind = CallbackKind::kDomEvent;
  Callback callback;
  // For kTimer. It must stay valid until the task is taken or cancelled.
  const TimerRank* rank = nullptr;
  // For kAbortTimeout.
  Millis delay{0};
  // For kPort.
  MessageRank message{};
};

// A page's tasks, in the order in which Chromium would run them: first come, first served, where a
// delayed task only joins the line between two tasks.
class TaskQueues {
 public:
  using Key = uint64_t;

  explicit TaskQueues(World& world) : world_(world) {}

  Key Add(const PageTask& task);
  // Ahead of everything but input.
  Key AddUrgent(const PageTask& task);
  Key AddAt(Time deadline, const PageTask& task);
  // Requires a task that is still here.
  void Cancel(Key key) { cancelled_.insert(key); }

  size_t size() const { return ready_.size() + delayed_.size() - cancelled_.size(); }
  bool HasReady();
  std::optional<Time> NextDeadline();
  // Makes ready the tasks that are due.
  void Promote(Time now);
  // Lets the world pick among the tasks that the standard allows next. Requires HasReady.
  PageTask Take();

  void Snapshot(LoopSnapshot& snapshot) const;

 private:
  struct Entry {
    Key key = 0;
    PageTask task;
    Time deadline;
  };

  auto HeapOrder();
  Entry PopDelayed();
  void InsertUrgent(const Entry& entry);
  // The places in ready_ of the tasks that the world picks from.
  std::vector<size_t> Candidates() const;
  // Each gives `place`, or the place of a task that the one there has to wait for.
  size_t AbortTimeoutInTurn(size_t place) const;
  size_t MessageInTurn(size_t place);

  World& world_;
  std::deque<Entry> ready_;
  std::vector<Entry> delayed_;
  absl::flat_hash_set<Key> cancelled_;
  Key last_key_ = 0;
  // Whose order the ports have kept to so far. At least one holds.
  bool ports_follow_standard_ = true;
  bool ports_follow_chromium_ = true;
};

}  // namespace tickwise::engine
