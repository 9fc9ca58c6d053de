// Task is the coroutine type in which the loops are written. A task starts when it is awaited, and
// gives kReturned or else the outcome that unwound it, much as an exception passes through the
// function of Node's that it stands for. It runs on whichever thread calls EventLoop::Next.
#pragma once

#include <coroutine>
#include <cstddef>
#include <utility>

#include "engine/loop/guest.h"
#include "engine/loop/spare_frames.h"

namespace tickwise::engine {

class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  // NOLINTBEGIN(readability-identifier-naming): the language fixes these names.
  struct promise_type {
    struct ReturnToCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle done) const noexcept {
        return done.promise().caller;
      }
    };

    static void* operator new(size_t size) { return SpareFrames::OfThisThread().Take(size); }
    static void operator delete(void* frame, size_t size) {
      SpareFrames::OfThisThread().GiveBack(frame, size);
    }

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ReturnToCaller final_suspend() noexcept { return {}; }
    void return_value(Outcome value) { outcome = value; }
    void unhandled_exception() { throw; }

    std::coroutine_handle<> caller = std::noop_coroutine();
    Outcome outcome = Outcome::kReturned;
  };

  // Runs the task at once rather than by symmetric transfer, which GCC makes a tail call only when
  // it optimizes: a loop of tasks that never pause would otherwise overflow the stack.
  bool await_ready() const {
    if (!handle_) return true;
    handle_.resume();
    return handle_.done();
  }
  void await_suspend(std::coroutine_handle<> caller) const { handle_.promise().caller = caller; }
  Outcome await_resume() const { return handle_ ? handle_.promise().outcome : Outcome::kReturned; }
  // NOLINTEND(readability-identifier-naming)

  // A task with nothing to do, which costs no coroutine frame.
  static Task Done() { return {}; }

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  Handle handle() const { return handle_; }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace tickwise::engine
