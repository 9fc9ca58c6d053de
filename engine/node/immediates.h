// The queue of setImmediate. Guests add to it and NodeLoop runs it in the check phase, both on the
// thread that drives the loop.
#pragma once

#include <cstdint>

#include "engine/loop/event.h"
#include "engine/loop/fifo.h"
#include "engine/loop/task.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class NodeLoop;

// Never reused, and harmless once the immediate has run.
enum class ImmediateId : uint64_t {};

class Immediates {
 public:
  explicit Immediates(NodeLoop& loop) : loop_(loop) {}

  // For guests.

  ImmediateId Add(CallbackId id, Site site);
  void Clear(ImmediateId immediate);
  void SetRef(ImmediateId immediate, bool refed);

  // For the loop.

  // The immediate that Node queues after a handled throw, so that a drain soon follows.
  void AddHidden();
  // The immediates of one check phase, and the drain after them.
  Task RunDue() { return live_count_ > 0 ? RunBatches(/*in_tick=*/false) : Task::Done(); }
  // Carries on with a batch that a throw left to a tick (Node 8).
  Task Resume() { return RunBatches(/*in_tick=*/true); }
  uint64_t live_count() const { return live_count_; }
  // Node keeps an idle handle while this holds, so poll does not block either.
  bool KeepsLoopAlive() const { return refed_count_ > 0; }
  void Snapshot(LoopSnapshot& snapshot) const;

 private:
  struct Immediate {
    Callback callback;
    bool hidden = false;
    bool refed = true;
    bool cleared = false;
  };

  Task RunBatches(bool in_tick);
  void BeginBatch();
  Immediate& Push();
  Immediate* FindLive(ImmediateId immediate);
  Immediate Pop();
  // Returns whether the batch has a member left.
  bool SkipClearedInBatch();
  void KeepRestOfBatch();
  void NoteClearInBatch(uint64_t id);
  uint64_t end_id() const { return first_id_ + queue_.size(); }

  NodeLoop& loop_;
  Fifo<Immediate> queue_;
  uint64_t first_id_ = 0;
  uint64_t batch_end_id_ = 0;
  uint64_t live_count_ = 0;
  uint64_t refed_count_ = 0;
  // Node's hasOutstanding: a throw cut the batch short, so the check phase goes round again.
  bool has_outstanding_ = false;

  // These detect the cases in which clearImmediate corrupts Node's own list, which are gaps.
  static constexpr uint64_t kNoId = UINT64_MAX;
  uint64_t held_up_id_ = kNoId;
  bool resumes_at_cleared_ = false;
  bool cleared_in_batch_ = false;
  bool running_cleared_itself_ = false;
};

}  // namespace tickwise::engine
