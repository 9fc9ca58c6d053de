// Carries AsyncLocalStorage's stores from the code that schedules a callback to that callback. A
// context is a number, whose meaning lib/node/async_hooks.js keeps. ScriptGuest owns one of these,
// and uses it on the script's thread.
//
// QuickJS has no promise hooks. But `then` and `await` each allocate a function that their job
// later holds, and the heap stamps every block with the context in which it was allocated.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/js/quickjs/realm.h"
#include "engine/loop/event.h"

namespace tickwise::engine {

class AsyncContext {
 public:
  // 0 has no stores. This one stands for whatever Node has where we do not follow it.
  static constexpr uint32_t kUnknown = 1;

  explicit AsyncContext(Realm& realm) : realm_(realm) {}

  // Nothing is followed before this. Older Nodes call a thenable in the context of the promise that
  // it resolves, and newer ones in that of the resolving.
  void Follow(bool thenable_follows_promise) {
    is_following_ = true;
    thenable_follows_promise_ = thenable_follows_promise;
  }

  bool is_following() const { return is_following_; }
  uint32_t current() const { return realm_.heap().stamp(); }
  void set_current(uint32_t context) { realm_.heap().set_stamp(context); }

  void NoteScheduled(CallbackId id) {
    if (!is_following_) return;
    if (id >= by_callback_.size()) by_callback_.resize(id + 1);
    by_callback_[id] = current();
  }

  // The event is about to run.
  void Enter(const Event& event) {
    if (is_following_) set_current(ContextOf(event));
  }

 private:
  uint32_t ContextOf(const Event& event) const;
  uint32_t ContextOfNextJob() const;

  Realm& realm_;
  bool is_following_ = false;
  bool thenable_follows_promise_ = false;
  std::vector<uint32_t> by_callback_;
};

}  // namespace tickwise::engine
