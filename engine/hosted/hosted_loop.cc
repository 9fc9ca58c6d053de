#include "engine/hosted/hosted_loop.h"

#include <algorithm>
#include <utility>

#include "absl/log/check.h"
#include "base/status_macros.h"

namespace tickwise::engine {
namespace {

constexpr uint32_t kOperationsBetweenChecks = 256;

// A listener can run again, and so can a timer until the loop calls OnTimerIdle.
bool RunsOnce(CallbackKind kind) {
  using enum CallbackKind;
  return kind != kTimeout && kind != kInterval && kind != kBeforeExit && kind != kExit &&
         kind != kUncaughtException;
}

}  // namespace

HostedLoop::HostedLoop(Batch first, Setup setup, Observer& observer, RunLimits limits)
    : observer_(observer),
      limits_(std::move(limits)),
      setup_(std::move(setup)),
      platform_(Platform::Make(setup_.profile, setup_.world, *this, limits_)),
      loop_(platform_->loop()) {
  if (virtual_world() != nullptr) HoldOpen(true);
  loop_.Start(*this, kCalls);
  calls_.Push({});
  Gather({store_.Load(std::move(first))});
}

void HostedLoop::HoldOpen(bool held) {
  held_open_ = held;
  platform_->HoldOpen(held);
}

EventLoop::Step HostedLoop::Next() {
  if (due_) return EventLoop::Step::kCallback;
  unwinding_ = false;
  const uint64_t iteration_before = loop_.event().iteration;
  const Phase phase_before = loop_.event().phase;
  const EventLoop::Step step = loop_.Next();
  const Event& event = loop_.event();
  // Timers can run before the first iteration, which is then bound to follow.
  const bool has_begun_one = event.iteration != iteration_before ||
                             (phase_before == Phase::kMain && event.phase == Phase::kTimers);
  if (held_open_ && has_begun_one && setup_.history != nullptr) {
    setup_.history->NoteHeld(std::max<uint64_t>(event.iteration, 1));
  }
  waits_in_poll_ = step == EventLoop::Step::kWaiting;
  due_ = step == EventLoop::Step::kCallback;
  if (due_ && event.callback.id != kCalls) TakeDue(event.callback.id);
  ForgetOldHandles();
  return step;
}

void HostedLoop::TakeDue(CallbackId id) {
  CallbackStore::Scheduled* scheduled = store_.Find(id);
  CHECK(scheduled != nullptr);
  scheduled->has_fired = scheduled->kind == CallbackKind::kTimeout;
  if (scheduled->kind == CallbackKind::kInterval) scheduled->start = now();
  due_batch_ = scheduled->loaded;
  due_index_ = scheduled->index;
  store_.Retain(*due_batch_);
}

const std::string* HostedLoop::due_client_callback() const {
  if (due_ && loop_.event().kind == CallbackKind::kMain && !setup_.main_callback.empty()) {
    return &setup_.main_callback;
  }
  if (!due_batch_ || due_batch_->batch.origins[due_index_] != Batch::Origin::kClient)
    return nullptr;
  return &due_batch_->batch.program.callbacks[due_index_].label;
}

uint64_t HostedLoop::pending_callbacks() const {
  const bool calls_are_due = due_ && loop_.event().callback.id == kCalls;
  const bool main_waits = loop_.event().sequence == 0;
  const size_t posted_calls = calls_.size() - (calls_are_due || main_waits ? 1 : 0);
  return loop_.PendingCount() - posted_calls;
}

void HostedLoop::RunDue() { Finish(Run(loop_.event())); }

absl::Status HostedLoop::FinishClientCallback(Batch done) {
  RETURN_IF_ERROR(CheckHandles(done, /*only_refresh=*/true));
  const BatchPtr loaded = store_.Load(std::move(done));
  Outcome outcome = loop_.event().callback.id == kCalls ? RunCalls() : Outcome::kReturned;
  if (outcome == Outcome::kReturned) outcome = RunBody(loaded, 0);
  store_.Release(*loaded);
  for (const BatchPtr& completion : std::exchange(early_completions_, {})) {
    CompleteNow(completion->handles[0]);
    store_.Release(*completion);
  }
  Finish(outcome);
  return absl::OkStatus();
}

void HostedLoop::Finish(Outcome outcome) {
  if (due_batch_) store_.Release(*std::exchange(due_batch_, nullptr));
  if (RunsOnce(loop_.event().kind)) store_.OnDone(loop_.event().callback.id);
  loop_.Finish(outcome);
  if (setup_.history != nullptr) setup_.history->EndRun();
  due_ = false;
  unwinding_ = outcome != Outcome::kReturned || loop_.stopped();
}

void HostedLoop::ForgetOldHandles() {
  while (const std::optional<uint32_t> handle = store_.ForgetOldHandle()) {
    platform_->Unbind(*handle);
  }
}

Outcome HostedLoop::Run(const Event& event) {
  return event.callback.id == kCalls ? RunCalls() : RunBody(due_batch_, due_index_);
}

Outcome HostedLoop::RunCalls() {
  const std::vector<Call> calls = calls_.Pop();
  if (calls_.empty()) gathering_ = false;
  Outcome outcome = Outcome::kReturned;
  for (const Call& call : calls) {
    if (call.completes_io) {
      CompleteNow(call.loaded->handles[0]);
    } else if (outcome == Outcome::kReturned) {
      outcome = RunBody(call.loaded, 0);
    }
    CountWaiting(*call.loaded, -1);
    store_.Release(*call.loaded);
  }
  return outcome;
}

Outcome HostedLoop::RunBody(const BatchPtr& loaded, CallbackId index) {
  const uint64_t run = ++loaded->runs[index];
  for (const Op& op : loaded->batch.program.callbacks[index].ops) {
    const bool skipped = run < op.first_run || run > op.last_run;
    for (uint32_t left = op.repeat; left > 0; --left) {
      if (++operations_ % kOperationsBetweenChecks == 0) loop_.CheckLimits();
      if (loop_.stopped()) return Outcome::kReturned;
      if (skipped) break;
      if (const Outcome outcome = RunOp(loaded, op); outcome != Outcome::kReturned) return outcome;
    }
  }
  return Outcome::kReturned;
}

// Runs `op` once, with the loop's numbers for its callback and its handle.
Outcome HostedLoop::RunOp(const BatchPtr& loaded, const Op& op) {
  Op linked = op;
  linked.repeat = 1;
  if (op.handle != Op::kNoHandle) linked.handle = loaded->handles[op.handle];
  if (TakesCallback(op)) linked.callback = store_.Schedule(loaded, op);
  if (op.kind == Op::Kind::kThrow) last_error_ = op.text;
  if (op.kind == Op::Kind::kListen) {
    if (const std::optional<Callback> old = Listener(op.event)) store_.OnDone(old->id);
  }
  const CallbackId target = UsesHandle(op) ? store_.handles()[linked.handle].callback : 0;
  const CallbackStore::Scheduled* subject = nullptr;
  if (setup_.site_of || setup_.history != nullptr) {
    subject = store_.Find(TakesCallback(op) ? linked.callback : target);
  }
  const std::string_view label = subject != nullptr ? subject->label() : std::string_view();
  const Site site = setup_.site_of && subject != nullptr ? setup_.site_of(op, label) : kNoSite;
  if (setup_.history != nullptr && setup_.history->contents() != nullptr) {
    Op recorded = linked;
    recorded.handle = target;
    recorded.first_run = Op().first_run;
    recorded.last_run = Op().last_run;
    setup_.history->AddOp(recorded, label);
  }

  const Outcome outcome = platform_->Run(linked, site);
  if (TakesCallback(op)) NoteScheduled(linked);
  if (UsesHandle(op)) NoteUsed(linked, target);
  return outcome;
}

void HostedLoop::NoteScheduled(const Op& linked) {
  CallbackStore::Scheduled* scheduled = store_.Find(linked.callback);
  if (scheduled == nullptr) return;
  scheduled->start = now();
  scheduled->wait = scheduled->is_timer ? Micros(platform_->Delay(linked.delay_ms))
                                        : linked.io.latency.value_or(Micros(0));
}

void HostedLoop::NoteUsed(const Op& linked, CallbackId target) {
  // A timer can come back to life without entering a queue again.
  if (const std::optional<CallbackId> timer = platform_->LiveTimerOf(linked.handle)) {
    store_.OnQueued(*timer);
  }
  CallbackStore::Scheduled* scheduled = store_.Find(target);
  if (scheduled == nullptr || scheduled->kind == CallbackKind::kIo) return;
  if (linked.kind == Op::Kind::kRefresh) {
    scheduled->start = now();
    scheduled->has_fired = false;
  } else if (linked.kind != Op::Kind::kCancel) {
    scheduled->is_unrefed = linked.kind == Op::Kind::kUnref;
  }
}

std::string HostedLoop::Label(CallbackKind kind, CallbackId id) const {
  if (id == kCalls) return kind == CallbackKind::kMain ? "main" : "external";
  const CallbackStore::Scheduled* scheduled = store_.Find(id);
  CHECK(scheduled != nullptr);
  return scheduled->label();
}

void HostedLoop::OnOutput(Stream stream, std::string_view text) {
  observer_.OnOutput(stream, text);
}

void HostedLoop::OnEvent(const Event& event, std::string_view label) {
  if (setup_.history != nullptr) setup_.history->BeginRun(event);
  Event shown = event;
  // No event scheduled what came from outside.
  if (event.callback.id == kCalls) shown.callback = {};
  observer_.OnEvent(shown, label);
}

void HostedLoop::OnQueued(CallbackKind kind, const Callback& callback, std::string_view label) {
  store_.OnQueued(callback.id);
  if (callback.id == kCalls) return;
  store_.Find(callback.id)->ticket = callback.ticket;
  observer_.OnQueued(kind, callback, label);
}

void HostedLoop::OnCancelled(const Callback& callback) {
  const CallbackStore::Scheduled* scheduled = store_.Find(callback.id);
  if (scheduled != nullptr && !scheduled->is_timer) store_.OnDone(callback.id);
  observer_.OnCancelled(callback);
}

}  // namespace tickwise::engine
