#include "engine/loop/event_loop.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/world/random.h"

namespace tickwise::engine {
namespace {

constexpr uint64_t kCallbacksBetweenChecks = 64;

std::optional<Landmark> LandmarkOf(CallbackKind kind) {
  if (kind == CallbackKind::kTimeout) return Landmark::kTimer;
  if (kind == CallbackKind::kInterval) return Landmark::kInterval;
  if (kind == CallbackKind::kImmediate) return Landmark::kImmediate;
  return kind == CallbackKind::kIo ? std::optional(Landmark::kIo) : std::nullopt;
}

}  // namespace

EventLoop::EventLoop(World& world, Observer& observer, const RunLimits& limits)
    : world_(world),
      observer_(observer),
      limits_(limits),
      wants_events_(observer.WantsEvents()),
      wants_queues_(observer.WantsQueues()),
      searching_(world.IsSearching()) {}

void EventLoop::Start(Guest& guest, CallbackId main) {
  guest_ = &guest;
  process_ = RunProcess(Callback{.id = main});
  paused_ = process_.handle();
}

EventLoop::Step EventLoop::Next() {
  if (!stopped_) {
    step_ = Step::kEnded;
    paused_.resume();
    if (world_.abandoned()) Stop(EndReason::kAbandoned, "");
    if (step_ == Step::kEnded) Stop(EndReason::kFinished, "");
    if (step_ == Step::kCallback && !stopped_) BeginCallback();
  }
  if (!stopped_) return step_;
  result_.callbacks = event_.sequence;
  result_.elapsed = world_.Elapsed();
  return Step::kEnded;
}

void EventLoop::BeginCallback() {
  if (event_.sequence >= limits_.max_callbacks) {
    Stop(EndReason::kCallbackBudget,
         absl::StrCat("the run reached its budget of ", limits_.max_callbacks, " callbacks"));
  }
  if (event_.sequence % kCallbacksBetweenChecks == 0) CheckLimits();
  if (stopped_) return;
  ++event_.sequence;
  if (searching_) {
    const Callback& callback = event_.callback;
    history_ = Digest(history_ + static_cast<uint64_t>(event_.kind),
                      uint64_t{callback.id} << 32 | callback.ticket);
    if (const auto landmark = LandmarkOf(event_.kind))
      world_.NoteLandmark(*landmark, callback.site);
  }
  if (wants_events_) {
    event_.time = world_.Elapsed();
    observer_.OnEvent(event_, guest_->Label(event_.kind, event_.callback.id));
  }
  world_.CountCallback();
}

RunResult EventLoop::RunToEnd() {
  for (Step step = Next(); step != Step::kEnded; step = Next()) {
    if (step == Step::kCallback) {
      Finish(guest_->Run(event_));
    } else {
      Stop(EndReason::kBlocked, "the loop waits forever, for something that only a client can do");
    }
  }
  return result_;
}

void EventLoop::QueueMicrotask(CallbackId id, Site site) {
  microtasks_.Push(Enqueue(CallbackKind::kMicrotask, id, site));
}

std::optional<Callback> EventLoop::NextMicrotask() {
  if (microtasks_.empty()) return guest_->NextMicrotask();
  return microtasks_.Pop();
}

void EventLoop::Write(Stream stream, std::string_view text) {
  if (stopped_ || world_.abandoned()) return;
  output_bytes_ += text.size();
  if (output_bytes_ > limits_.max_output_bytes) {
    Stop(EndReason::kResourceLimit,
         absl::StrCat("the output passed its limit of ", limits_.max_output_bytes, " bytes"));
    return;
  }
  observer_.OnOutput(stream, text);
}

void EventLoop::Warn(std::string_view warning) {
  if (std::ranges::find(result_.warnings, warning) == result_.warnings.end()) {
    result_.warnings.emplace_back(warning);
  }
}

void EventLoop::Stop(EndReason reason, std::string message) {
  if (stopped_) return;
  stopped_ = true;
  result_.reason = reason;
  result_.message = std::move(message);
}

void EventLoop::CheckLimits() {
  if (PendingCount() > limits_.max_pending) {
    Stop(EndReason::kResourceLimit,
         absl::StrCat("more than ", limits_.max_pending, " callbacks are pending"));
  } else if (world_.Elapsed() > Time::kMaxOffset / 2) {
    Stop(EndReason::kResourceLimit, "virtual time passed its limit of 69 years");
  } else if (world_.abandoned()) {
    Stop(EndReason::kAbandoned, "");
  } else if (limits_.interrupted()) {
    Stop(EndReason::kInterrupted, "the run was interrupted");
  }
}

}  // namespace tickwise::engine
