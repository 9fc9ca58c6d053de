// BrowserLoop is a page: its script, then tasks until none can come, in the order that
// docs/browser.md describes. A page's subject makes one for each run. One thread at a time may use
// it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/browser/page_timers.h"
#include "engine/browser/task_queues.h"
#include "engine/loop/event_loop.h"

namespace tickwise::engine {

// A page: its script, then tasks until none can come. docs/browser.md has the steps in the same
// order. Where the HTML standard leaves a choice, the world makes it, and 0 is Chromium's.
//
// After each microtask checkpoint the loop asks its guest two things. NextRejectionEvent gives a
// task to queue, and Listener(kDomEvent) the next callback of the task that is running. A guest
// reports its own errors, since none ends a page.
class BrowserLoop final : public EventLoop {
 public:
  // Where Chromium departs from the standard. A run keeps to one side of each.
  enum class Dispute : uint8_t { kNestingInMicrotasks, kErrorBeforeMicrotasks };

  // All three must outlive the loop.
  BrowserLoop(World& world, Observer& observer, const RunLimits& limits)
      : EventLoop(world, observer, limits) {}

  // For guests.

  PageTimers& timers() { return timers_; }
  void QueueTask(TaskSource source, CallbackKind kind, CallbackId id, Site site);
  void QueueTaskAt(Time time, TaskSource source, CallbackId id, Site site);
  void QueueAbortTimeout(Millis delay, CallbackId id, Site site);
  // A port has at most one task queued, for its next message.
  void QueuePortMessage(MessageRank rank, CallbackId id, Site site);
  // Queues a task once the network has answered. Without a latency, the world's owner says when.
  OperationId StartRequest(std::optional<Micros> latency, CallbackId id, Site site);
  // Gives the id for CancelFrame, which gives back the callback if it was still to run.
  uint32_t RequestFrame(CallbackId id, Site site);
  std::optional<CallbackId> CancelFrame(uint32_t request);
  bool FollowsStandard(Dispute dispute);

  // For the owner of a hosted loop, between steps.

  // Queues a task when the page next waits for one.
  void PostExternal(CallbackId id);
  // While held, the page waits for tasks even if none can come.
  void HoldOpen(bool held) { held_open_ = held; }
  // Whether the page would go on without that hold.
  bool HasWork() const { return tasks_.size() > 0 || !requests_.empty() || !externals_.empty(); }
  uint64_t PendingCount() const override;

 private:
  Task RunProcess(Callback main) override;
  // Returns false if the wait cannot end yet.
  bool Poll();
  bool FrameComesEarly();
  Task RunTask(PageTask task);
  Task RunFrame();
  // One callback and the listeners that follow it, each with a microtask checkpoint.
  Task RunCallback(CallbackKind kind, Callback callback);
  void Checkpoint();

  TaskQueues tasks_{world()};
  PageTimers timers_{*this, tasks_};
  std::map<OperationId, Callback> requests_;
  std::vector<OperationId> answered_;
  // By ticket.
  std::map<uint32_t, Callback> frame_callbacks_;
  std::optional<TaskQueues::Key> frame_task_;
  std::optional<Time> last_frame_;
  std::vector<Callback> externals_;
  bool held_open_ = false;
  // A page that has been held open polls before every task, as one with a request under way does.
  bool always_polls_ = false;
  bool in_input_ = false;
  std::array<std::optional<bool>, 2> follows_standard_;
};

}  // namespace tickwise::engine
