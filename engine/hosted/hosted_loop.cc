#include "engine/hosted/hosted_loop.h"

#include <utility>
#include <variant>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace tickwise::engine {
namespace {

// The id of the main script and of callbacks from outside, whose code is in `calls_`.
constexpr CallbackId kCalls = 0;
constexpr uint32_t kOperationsBetweenChecks = 256;
constexpr size_t kMaxEarlyCompletions = 100'000;

// A listener can run again, and so can a timer until the loop calls OnTimerIdle.
bool RunsOnce(CallbackKind kind) {
  using enum CallbackKind;
  return kind != kTimeout && kind != kInterval && kind != kBeforeExit && kind != kExit &&
         kind != kUncaughtException;
}

Batch BatchAbout(std::string_view name, std::vector<Op> ops = {}) {
  return {.program = {{{.ops = std::move(ops)}}},
          .origins = {Batch::Origin::kPrivate},
          .handles = {std::string(name)}};
}

absl::Status UnknownHandle(std::string_view name) {
  return absl::NotFoundError(absl::StrCat("the loop has no handle \"", absl::Utf8SafeCEscape(name),
                                          "\": it was never bound, or it finished long ago"));
}

}  // namespace

HostedLoop::HostedLoop(Batch first, const NodeProfile& profile, Observer& observer,
                       RunLimits limits)
    : observer_(observer), limits_(std::move(limits)), loop_(profile, world_, *this, limits_) {
  loop_.HoldOpen(true);
  loop_.Start(*this, kCalls);
  calls_.Push({});
  Gather({store_.Load(std::move(first))});
}

absl::Status HostedLoop::CheckHandles(const Batch& batch, bool only_refresh) const {
  std::vector<bool> bound(batch.handles.size());
  for (const ProgramCallback& callback : batch.program.callbacks) {
    for (const Op& op : callback.ops) {
      if (BindsHandle(op)) bound[op.handle] = true;
    }
  }
  for (const Op& op : batch.program.callbacks[0].ops) {
    if (only_refresh ? op.kind != Op::Kind::kRefresh : !UsesHandle(op)) continue;
    const std::string& name = batch.handles[op.handle];
    if (!bound[op.handle] && !store_.handles().Find(name)) return UnknownHandle(name);
  }
  return absl::OkStatus();
}

absl::Status HostedLoop::Submit(Batch batch) {
  RETURN_IF_ERROR(CheckHandles(batch, /*only_refresh=*/false));
  Gather({store_.Load(std::move(batch))});
  return absl::OkStatus();
}

absl::Status HostedLoop::Cancel(std::string_view name) {
  const std::optional<uint32_t> handle = store_.handles().Find(name);
  if (!handle) return UnknownHandle(name);
  if (store_.handles()[*handle].waiting_calls > 0) {
    return Submit(BatchAbout(name, {{.kind = Op::Kind::kCancel, .handle = 0}}));
  }
  ops_.Run({.kind = Op::Kind::kCancel, .handle = *handle}, kNoSite);
  return absl::OkStatus();
}

absl::Status HostedLoop::CompleteIo(std::string_view name) {
  const std::optional<uint32_t> handle = store_.handles().Find(name);
  if (handle && store_.handles()[*handle].waiting_calls > 0) {
    if (std::exchange(store_.handles()[*handle].waiting_io, false)) {
      Gather({.loaded = store_.Load(BatchAbout(name)), .completes_io = true});
      return absl::OkStatus();
    }
  } else if (handle && CompleteNow(*handle)) {
    return absl::OkStatus();
  }
  // Real I/O can finish before the result of the callback that started it has arrived.
  if (due_client_callback() != nullptr && early_completions_.size() < kMaxEarlyCompletions) {
    early_completions_.push_back(store_.Load(BatchAbout(name)));
    return absl::OkStatus();
  }
  if (!handle) return UnknownHandle(name);
  return absl::FailedPreconditionError(absl::StrCat("the handle \"", absl::Utf8SafeCEscape(name),
                                                    "\" is not I/O that waits for the client"));
}

bool HostedLoop::CompleteNow(uint32_t handle) {
  CallbackStore::Scheduled* io = store_.Find(store_.handles()[handle].callback);
  if (io == nullptr || !std::exchange(io->awaits_completion, false)) return false;
  const std::optional<OperationId> operation = std::get<IoId>(ops_.Find(handle)).operation;
  CHECK(operation.has_value());
  world_.Complete(*operation);
  return true;
}

void HostedLoop::Gather(Call call) {
  if (!std::exchange(gathering_, true)) {
    calls_.Push({});
    loop_.PostExternal(kCalls);
  }
  CountWaiting(*call.loaded, +1);
  calls_[calls_.size() - 1].push_back(std::move(call));
}

void HostedLoop::CountWaiting(const LoadedBatch& loaded, int change) {
  waiting_callbacks_ += change * static_cast<int64_t>(CountScheduled(loaded.batch));
  for (const Op& op : loaded.batch.program.callbacks[0].ops) {
    if (!BindsHandle(op)) continue;
    HandleTable::Binding& binding = store_.handles()[loaded.handles[op.handle]];
    binding.waiting_calls += change;
    if (change > 0) binding.waiting_io = op.kind == Op::Kind::kStartIo && !op.io.latency;
  }
}

EventLoop::Step HostedLoop::Next() {
  if (due_) return EventLoop::Step::kCallback;
  unwinding_ = false;
  const EventLoop::Step step = loop_.Next();
  due_ = step == EventLoop::Step::kCallback;
  if (due_ && loop_.event().callback.id != kCalls) {
    const CallbackStore::Scheduled* scheduled = store_.Find(loop_.event().callback.id);
    CHECK(scheduled != nullptr);
    due_batch_ = scheduled->loaded;
    due_index_ = scheduled->index;
    store_.Retain(*due_batch_);
  }
  ForgetOldHandles();
  return step;
}

const std::string* HostedLoop::due_client_callback() const {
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
  const Outcome outcome = RunBody(loaded, 0);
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
  due_ = false;
  unwinding_ = outcome != Outcome::kReturned || loop_.stopped();
}

void HostedLoop::ForgetOldHandles() {
  while (const std::optional<uint32_t> handle = store_.ForgetOldHandle()) ops_.Unbind(*handle);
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
    if (const std::optional<Callback> old = ops_.Listener(op.event)) store_.OnDone(old->id);
  }
  const Outcome outcome = ops_.Run(linked, kNoSite);
  if (UsesHandle(op)) {
    // A timer can come back to life without entering a queue again.
    const OpRunner::Handle object = ops_.Find(linked.handle);
    const TimerId* timer = std::get_if<TimerId>(&object);
    if (timer != nullptr && !(*timer)->destroyed) store_.OnQueued((*timer)->callback.id);
  }
  return outcome;
}

std::string HostedLoop::Label(CallbackKind kind, CallbackId id) const {
  if (id == kCalls) return kind == CallbackKind::kMain ? "main" : "external";
  const CallbackStore::Scheduled* scheduled = store_.Find(id);
  CHECK(scheduled != nullptr);
  return scheduled->loaded->batch.program.callbacks[scheduled->index].label;
}

void HostedLoop::OnOutput(Stream stream, std::string_view text) {
  observer_.OnOutput(stream, text);
}

void HostedLoop::OnEvent(const Event& event, std::string_view label) {
  Event shown = event;
  // No event scheduled what came from outside.
  if (event.callback.id == kCalls) shown.callback = {};
  observer_.OnEvent(shown, label);
}

void HostedLoop::OnQueued(CallbackKind kind, const Callback& callback, std::string_view label) {
  store_.OnQueued(callback.id);
  if (callback.id != kCalls) observer_.OnQueued(kind, callback, label);
}

void HostedLoop::OnCancelled(const Callback& callback) {
  const CallbackStore::Scheduled* scheduled = store_.Find(callback.id);
  if (scheduled != nullptr && !scheduled->is_timer) store_.OnDone(callback.id);
  observer_.OnCancelled(callback);
}

}  // namespace tickwise::engine
