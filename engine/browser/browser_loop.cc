#include "engine/browser/browser_loop.h"

#include <cstddef>
#include <utility>

namespace tickwise::engine {
namespace {

// A 60 Hz display, in the clock's whole milliseconds.
constexpr Millis kFramePeriod{17};
// Beyond this a snapshot costs more than the merging of paths saves.
constexpr uint64_t kMostTasksInSnapshot = 200;

}  // namespace

Task BrowserLoop::RunProcess(Callback main) {
  co_await RunCallback(CallbackKind::kMain, main);
  while (held_open_ || HasWork()) {
    always_polls_ = always_polls_ || held_open_;
    BeginIteration();
    if (searching()) Checkpoint();
    if (FrameComesEarly()) {
      co_await RunFrame();
      continue;
    }
    while (!Poll()) co_await Wait();
    if (world().abandoned()) break;
    if (tasks_.HasReady()) co_await RunTask(tasks_.Take());
  }
  co_return Outcome::kReturned;
}

// The standard lets a browser render whenever it likes.
bool BrowserLoop::FrameComesEarly() {
  if (!frame_task_ || world().Choose(2) == 0) return false;
  tasks_.Cancel(*frame_task_);
  return true;
}

bool BrowserLoop::Poll() {
  const std::optional<Time> deadline = tasks_.NextDeadline();
  if (!deadline && requests_.empty() && externals_.empty() && !always_polls_) return true;
  answered_.clear();
  const bool may_block = !tasks_.HasReady() && externals_.empty() && (held_open_ || HasWork());
  Time now;
  if (!world().Poll({may_block, deadline}, now, answered_)) return false;
  tasks_.Promote(now);
  for (const Callback& external : std::exchange(externals_, {})) {
    tasks_.Add({TaskSource::kOwn, CallbackKind::kExternal, external});
  }
  for (const OperationId id : answered_) {
    tasks_.Add({TaskSource::kOwn, CallbackKind::kIo, requests_.extract(id).mapped()});
  }
  return true;
}

Task BrowserLoop::RunTask(PageTask task) {
  if (task.kind == CallbackKind::kAnimationFrame) co_return co_await RunFrame();
  EnterPhase(Phase::kTask);
  const bool is_timer = task.source == TaskSource::kTimer;
  if (is_timer) timers_.BeginTask(task.callback.ticket);
  in_input_ = task.source == TaskSource::kUserInteraction;
  co_await RunCallback(task.kind, task.callback);
  in_input_ = false;
  if (is_timer) timers_.EndTask(task.callback.ticket);
  co_return Outcome::kReturned;
}

Task BrowserLoop::RunFrame() {
  EnterPhase(Phase::kRender);
  frame_task_.reset();
  if (frame_callbacks_.empty()) co_return Outcome::kReturned;
  last_frame_ = world().ReadClock({.site = frame_callbacks_.begin()->second.site});
  // What these callbacks request is for the next frame.
  const uint32_t last = frame_callbacks_.rbegin()->first;
  while (!frame_callbacks_.empty() && frame_callbacks_.begin()->first <= last) {
    const Callback callback = frame_callbacks_.begin()->second;
    frame_callbacks_.erase(frame_callbacks_.begin());
    co_await RunCallback(CallbackKind::kAnimationFrame, callback);
  }
  co_return Outcome::kReturned;
}

Task BrowserLoop::RunCallback(CallbackKind kind, Callback callback) {
  for (;;) {
    co_await Call(kind, callback);
    while (const std::optional<Callback> microtask = NextMicrotask()) {
      co_await Call(CallbackKind::kMicrotask, *microtask);
    }
    if (const std::optional<Callback> notice = guest().NextRejectionEvent()) {
      QueueTask(TaskSource::kDomManipulation, CallbackKind::kRejection, notice->id, notice->site);
    }
    kind = CallbackKind::kDomEvent;
    const std::optional<Callback> next = guest().Listener(kind);
    if (!next) co_return Outcome::kReturned;
    callback = *next;
  }
}

void BrowserLoop::QueueTask(TaskSource source, CallbackKind kind, CallbackId id, Site site) {
  const PageTask task{source, kind, Enqueue(kind, id, site)};
  if (source == TaskSource::kLoading) {
    tasks_.AddUrgent(task);
  } else {
    tasks_.Add(task);
  }
}

void BrowserLoop::QueueTaskAt(Time time, TaskSource source, CallbackId id, Site site) {
  constexpr CallbackKind kKind = CallbackKind::kDomEvent;
  tasks_.AddAt(time, {source, kKind, Enqueue(kKind, id, site)});
}

void BrowserLoop::QueueAbortTimeout(Millis delay, CallbackId id, Site site) {
  constexpr CallbackKind kKind = CallbackKind::kDomEvent;
  const Time deadline = world().ReadClock({.site = site}) + delay;
  tasks_.AddAt(deadline, {.source = TaskSource::kAbortTimeout,
                          .kind = kKind,
                          .callback = Enqueue(kKind, id, site),
                          .delay = delay});
}

void BrowserLoop::QueuePortMessage(MessageRank rank, CallbackId id, Site site) {
  constexpr CallbackKind kKind = CallbackKind::kMessage;
  tasks_.Add({.source = TaskSource::kPort,
              .kind = kKind,
              .callback = Enqueue(kKind, id, site),
              .message = rank});
}

OperationId BrowserLoop::StartRequest(std::optional<Micros> latency, CallbackId id, Site site) {
  const OperationId operation = world().Start({Operation::Kind::kSocketEvent, latency, site});
  requests_[operation] = Enqueue(CallbackKind::kIo, id, site);
  return operation;
}

void BrowserLoop::PostExternal(CallbackId id) {
  externals_.push_back(Enqueue(CallbackKind::kExternal, id, kNoSite));
}

uint32_t BrowserLoop::RequestFrame(CallbackId id, Site site) {
  const Callback callback = Enqueue(CallbackKind::kAnimationFrame, id, site);
  frame_callbacks_[callback.ticket] = callback;
  // Chromium renders straight after input, and as soon as it can on a page that has been still.
  const PageTask frame{TaskSource::kOwn, CallbackKind::kAnimationFrame, {}};
  if (in_input_) {
    if (frame_task_) tasks_.Cancel(*frame_task_);
    frame_task_ = tasks_.AddUrgent(frame);
  } else if (!frame_task_) {
    frame_task_ = tasks_.AddAt(last_frame_ ? *last_frame_ + kFramePeriod : Time(), frame);
  }
  return callback.ticket;
}

std::optional<CallbackId> BrowserLoop::CancelFrame(uint32_t request) {
  const auto cancelled = frame_callbacks_.extract(request);
  if (cancelled.empty()) return std::nullopt;
  NoteCancelled(cancelled.mapped());
  return cancelled.mapped().id;
}

bool BrowserLoop::FollowsStandard(Dispute dispute) {
  std::optional<bool>& follows = follows_standard_.at(static_cast<size_t>(dispute));
  if (!follows) follows = world().Choose(2) == 1;
  return *follows;
}

uint64_t BrowserLoop::PendingCount() const {
  return tasks_.size() + requests_.size() + frame_callbacks_.size() + microtask_count() +
         externals_.size();
}

void BrowserLoop::Checkpoint() {
  if (PendingCount() > kMostTasksInSnapshot) return;
  LoopSnapshot snapshot{.values = {history()}, .times = {}};
  for (const std::optional<bool> follows : follows_standard_) {
    snapshot.values.push_back(follows ? 1 + static_cast<int>(*follows) : 0);
  }
  tasks_.Snapshot(snapshot);
  timers_.Snapshot(snapshot);
  for (const auto& [operation, callback] : requests_) snapshot.values.push_back(callback.ticket);
  if (last_frame_) snapshot.times.push_back(*last_frame_);
  world().Checkpoint(snapshot);
}

}  // namespace tickwise::engine
