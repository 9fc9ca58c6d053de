// A coroutine that starts when it is awaited and gives a value. An `Inquiry` is written in these,
// so that it reads as one procedure while the search, on its one thread, runs many at a time.

#pragma once

#include <coroutine>
#include <optional>
#include <utility>

namespace tickwise::hunt {

template <typename T>
class [[nodiscard]] Routine {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle done) const noexcept {
        return done.promise().caller;
      }
    };

    Routine get_return_object() { return Routine(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void return_value(T result) { value = std::move(result); }
    void unhandled_exception() { throw; }

    std::coroutine_handle<> caller = std::noop_coroutine();
    std::optional<T> value;
  };

  Routine(Routine&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Routine() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) const {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() const { return *std::move(handle_.promise().value); }

  // For the outermost routine, which nothing awaits. It has no result until it has ended.
  void Start() const { handle_.resume(); }
  const std::optional<T>& result() const { return handle_.promise().value; }

 private:
  explicit Routine(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace tickwise::hunt
