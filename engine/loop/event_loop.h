// EventLoop is what Node's and the browser's loops share: stepping, events, microtasks, output and
// limits. A loop is a coroutine that never runs a callback itself. Its driver (RunToEnd, or a
// hosted loop) asks for the next step, runs the callback and reports the outcome, so a loop can
// pause without holding a thread. One thread at a time may use it.
#pragma once

#include <coroutine>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/loop/event.h"
#include "engine/loop/fifo.h"
#include "engine/loop/guest.h"
#include "engine/loop/run_result.h"
#include "engine/loop/task.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class EventLoop {
 public:
  enum class Step : uint8_t {
    // Run event(), then call Finish.
    kCallback,
    // Poll cannot end until the world changes. Call Next again when it has.
    kWaiting,
    // See result().
    kEnded,
  };

  virtual ~EventLoop() = default;
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  // Call once, before anything else. The first step is then the main script.
  void Start(Guest& guest, CallbackId main);

  Step Next();
  const Event& event() const { return event_; }
  void Finish(Outcome outcome) {
    outcome_ = outcome;
    if (searching_)
      world_.NoteBacklog(outcome == Outcome::kReturned ? backlog() : Backlog::kAnything);
  }
  const RunResult& result() const { return result_; }

  // The usual driver: runs each callback on the guest until the loop ends.
  RunResult RunToEnd();

  // For guests.

  World& world() { return world_; }
  const RunLimits& limits() const { return limits_; }
  // Whether anybody reads the sites; a guest for which they are costly can pass kNoSite if not.
  bool wants_sites() const { return wants_events_ || searching_; }
  // Call before the current callback ends by throwing. `describe` gives the error's text.
  void NoteThrow(const auto& describe) {
    if (wants_queues_) observer_.OnThrow(describe());
  }
  void QueueMicrotask(CallbackId id, Site site);
  void Write(Stream stream, std::string_view text);
  // Adds to RunResult::warnings, once.
  void Warn(std::string_view warning);
  int exit_code() const { return result_.exit_code; }
  void set_exit_code(int code) { result_.exit_code = code; }
  void set_error(Failure error) { result_.error = std::move(error); }
  // Ends the run after the current callback, with no exit event. The first reason stands.
  void Stop(EndReason reason, std::string message);
  bool stopped() const { return stopped_; }

  // For the loop's queues.

  // Records that the current event queues a callback.
  Callback Enqueue(CallbackKind kind, CallbackId id, Site site) {
    const Callback callback{id, site, static_cast<uint32_t>(event_.sequence), ++tickets_};
    NoteQueued(kind, callback);
    return callback;
  }
  void NoteQueued(CallbackKind kind, const Callback& callback) {
    if (wants_queues_) observer_.OnQueued(kind, callback, guest_->Label(kind, callback.id));
  }
  void NoteCancelled(const Callback& callback) {
    if (wants_queues_) observer_.OnCancelled(callback);
  }
  void NoteDelay(double delay_ms) {
    if (wants_queues_) observer_.OnDelay(delay_ms);
  }
  Guest& guest() { return *guest_; }

  // Callbacks that wait in any queue.
  virtual uint64_t PendingCount() const = 0;
  // Stops the run if it is past RunLimits::max_pending or interrupted. The loop calls this now and
  // then; a guest calls it every few thousand operations of one callback.
  void CheckLimits();

  // A digest of the callbacks that have run; only kept in a search.
  bool searching() const { return searching_; }
  uint64_t history() const { return history_; }

  // `co_await Call(...)` hands a callback to the driver and gives its outcome.
  auto Call(CallbackKind kind, const Callback& callback) {
    event_.kind = kind;
    event_.callback = callback;
    return Pause{*this, Step::kCallback};
  }
  // `co_await Wait()` rests until the driver asks again.
  auto Wait() { return Pause{*this, Step::kWaiting}; }
  // `co_await End(...)` never resumes.
  auto End(EndReason reason, std::string message = "") {
    Stop(reason, std::move(message));
    return Pause{*this, Step::kEnded};
  }
  bool HasMicrotasks() const { return !microtasks_.empty() || guest_->HasJobs(); }
  std::optional<Callback> NextMicrotask();

 protected:
  // All three must outlive the loop.
  EventLoop(World& world, Observer& observer, const RunLimits& limits);

  // The whole life of the process or page. Returning is EndReason::kFinished.
  virtual Task RunProcess(Callback main) = 0;

  virtual Backlog backlog() const { return Backlog::kAnything; }

  void EnterPhase(Phase phase) { event_.phase = phase; }
  void BeginIteration() { ++event_.iteration; }
  uint64_t microtask_count() const { return microtasks_.size(); }

 private:
  struct Pause {
    EventLoop& loop;
    Step step;

    bool await_ready() const noexcept { return false; }
    void await_suspend(std::coroutine_handle<> paused) const noexcept {
      loop.paused_ = paused;
      loop.step_ = step;
    }
    Outcome await_resume() const noexcept { return loop.outcome_; }
  };

  void BeginCallback();

  World& world_;
  Observer& observer_;
  const RunLimits& limits_;
  Guest* guest_ = nullptr;
  const bool wants_events_;
  const bool wants_queues_;
  const bool searching_;
  bool stopped_ = false;
  Step step_ = Step::kEnded;
  Outcome outcome_ = Outcome::kReturned;
  Task process_;
  std::coroutine_handle<> paused_;
  Event event_;
  uint32_t tickets_ = 0;
  uint64_t history_ = 0;
  uint64_t output_bytes_ = 0;
  Fifo<Callback> microtasks_;
  RunResult result_;
};

}  // namespace tickwise::engine
