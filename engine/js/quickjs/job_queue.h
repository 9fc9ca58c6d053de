// A read-only view of QuickJS's queue of microtasks, which ScriptGuest reads on the script's thread
// to trace promise jobs. QuickJS has no promise hooks, so this relies on the layout of the queue's
// entries, and checks that layout when it is made.
#pragma once

#include <quickjs/quickjs.h>

#include "engine/js/quickjs/heap.h"

namespace tickwise::engine {

// How QuickJS queues its two kinds of promise job. A reaction has the resolver of the promise that
// `then` made, or for an `await` only a handler.
inline constexpr int kReactionArguments = 5;
inline constexpr int kReactionResolver = 0;
inline constexpr int kReactionHandler = 2;
inline constexpr int kReactionValue = 4;
inline constexpr int kThenableArguments = 3;
inline constexpr int kThenablePromise = 0;

class JobQueue {
 public:
  struct Job {
    const Job* previous;
    const Job* next;
    JSContext* context;
    JSJobFunc* function;
    int argument_count;

    // Requires index < argument_count.
    JSValue Argument(int index) const { return reinterpret_cast<const JSValue*>(this + 1)[index]; }
  };

  // Requires an empty queue.
  JobQueue(JSContext* context, const Heap& heap);

  // The job behind `job`, or the first if that is null. Null at the end.
  const Job* After(const Job* job) const {
    const Job* next = (job == nullptr ? head_ : job)->next;
    return next == head_ ? nullptr : next;
  }

  // A field of the runtime, by which others can be found.
  const void* head() const { return head_; }

 private:
  const Job* head_;
};

}  // namespace tickwise::engine
