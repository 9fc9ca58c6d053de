#include "service/loops/loop_session.h"

#include <algorithm>
#include <chrono>
#include <limits>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/loops/goal_reader.h"

namespace tickwise::service {
namespace {

constexpr size_t kRequestsRemembered = 1024;
constexpr size_t kBytesPerRequest = 400;
// The loop's coroutine frames, its registry entries, and the allocator's headers.
constexpr size_t kBytesBesideSession = 1500;

// A slice ends at the first of these, and lets other loops and other calls have their turn.
constexpr int kSliceSteps = 1000;
constexpr size_t kSliceEventBytes = 256 << 10;
constexpr engine::Millis kSliceTime{5};
// One callback cannot be cut into slices.
constexpr engine::Millis kMaxCallbackTime{10'000};
constexpr uint64_t kMaxWallCallbacksWithoutWait = 10'000'000;

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

}  // namespace

LoopSession::LoopSession(std::string id, const engine::NodeProfile& profile,
                         const v1::CreateLoopRequest& request, engine::Batch first, LoopHost& host)
    : id_(std::move(id)),
      profile_(profile),
      on_wall_clock_(request.clock() == v1::CLOCK_WALL),
      host_(host),
      recorder_(nullptr, request.include_queues(),
                [this](v1::Event& event) { log_.Append(event); }),
      hosted_(std::make_unique<engine::HostedLoop>(
          std::move(first), profile, recorder_,
          engine::RunLimits{.max_callbacks = kUnlimited,
                            .max_pending = host.limits.max_pending_callbacks,
                            .max_output_bytes = kUnlimited,
                            .interrupted = [this] { return MustInterrupt(); }})),
      requests_(kRequestsRemembered) {
  if (on_wall_clock_) hosted_->StopGatheringCalls();
}

LoopSession::~LoopSession() { host_.memory.Charge(charged_bytes_, 0); }

bool LoopSession::IsUnusedSince(SteadyClock::time_point time) const {
  return listener_count_ == 0 && last_used_.load() < time;
}

v1::Loop LoopSession::DescribeBusy() const {
  v1::Loop loop;
  loop.set_id(id_);
  loop.set_profile(profile_.name);
  loop.set_clock(on_wall_clock_ ? v1::CLOCK_WALL : v1::CLOCK_VIRTUAL);
  loop.set_state(v1::LOOP_STATE_STARTED);
  return loop;
}

v1::Loop LoopSession::Describe() const {
  v1::Loop loop = DescribeBusy();
  loop.set_last_sequence(log_.last_sequence());
  loop.set_first_retained_sequence(log_.first_sequence());
  if (result_) {
    loop.set_state(v1::LOOP_STATE_ENDED);
    loop.set_time_ms(result_->elapsed_ms());
    *loop.mutable_result() = *result_;
  } else if (hosted_) {
    const bool started = on_wall_clock_ || hosted_->loop().event().sequence > 0;
    loop.set_state(started ? v1::LOOP_STATE_STARTED : v1::LOOP_STATE_NEW);
    loop.set_time_ms(ToMilliseconds(on_wall_clock_ ? WallTime() : hosted_->now()));
    loop.set_pending_callbacks(hosted_->pending_callbacks());
  }
  return loop;
}

absl::Status LoopSession::CheckExists() const {
  return discarded_ ? absl::NotFoundError("the loop was deleted") : absl::OkStatus();
}

absl::Status LoopSession::CheckAlive() const {
  if (!result_ || discarded_) return CheckExists();
  const std::string& why = result_->message();
  return absl::FailedPreconditionError(
      absl::StrCat("the loop has ended", why.empty() ? "" : ": ", why));
}

void LoopSession::Discard() {
  discarded_ = true;
  hosted_.reset();
  log_.Trim(0, 0, log_.last_sequence());
  WakeAt(std::nullopt);
  WakeListeners();
}

absl::StatusOr<engine::Batch> LoopSession::Read(BatchSource source) const {
  source.is_shared = [this](std::string_view label) { return hosted_->HasSharedCallback(label); };
  ASSIGN_OR_RETURN(engine::Batch batch, ReadBatch(source, profile_));
  RETURN_IF_ERROR(AdmitBatch(batch, hosted_->backlog(), host_));
  return batch;
}

absl::Status AdmitBatch(const engine::Batch& batch, uint64_t backlog, const LoopHost& host) {
  const uint64_t added = engine::CountScheduled(batch);
  // What adds no callback may well be what makes room.
  if (added > 0 && backlog + added > host.limits.max_pending_callbacks) {
    return OverLimit("max-pending-callbacks", host.limits.max_pending_callbacks,
                     "the loop would have too many pending callbacks");
  }
  return host.memory.Admit(engine::EstimateBytes(batch));
}

void LoopSession::OnChanged() {
  Account(0);
  if (on_wall_clock_) WakeAt(WallTime());
}

std::string LoopSession::NewHandleName() { return absl::StrCat("#", ++handle_names_); }

std::optional<v1::Invocation> LoopSession::DueInvocation() const {
  const std::string* name = hosted_ ? hosted_->due_client_callback() : nullptr;
  if (name == nullptr) return std::nullopt;
  v1::Invocation invocation;
  invocation.set_client_callback(*name);
  *invocation.mutable_event() = recorder_.current();
  invocation.set_repeat(invocation.event().sequence() == attachment_.last_invoked);
  if (invocation.event().kind() == v1::CALLBACK_KIND_UNCAUGHT_EXCEPTION) {
    invocation.set_error(hosted_->last_error());
  }
  return invocation;
}

absl::Status LoopSession::FinishClientCallback(engine::Batch done) {
  BeginWork();
  if (on_wall_clock_) hosted_->world().AdvanceTo(WallTime());
  RETURN_IF_ERROR(hosted_->FinishClientCallback(std::move(done)));
  OnChanged();
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<AdvanceState>> LoopSession::BeginAdvance(
    const v1::Goal& message, bool in_attach, const LoopListener& driver) {
  ASSIGN_OR_RETURN(const engine::Goal goal,
                   ReadGoal(in_attach ? "advance" : "goal", message, hosted_->now(), host_.limits));
  auto state = std::make_shared<AdvanceState>();
  state->after_sequence = log_.last_sequence();
  if (on_wall_clock_) {
    if (!goal.finish) {
      return absl::FailedPreconditionError(
          "a wall-clock loop runs by itself, and its only goal is finish");
    }
    hosted_->loop().HoldOpen(false);
    OnChanged();
    return state;
  }
  if (advance_) {
    if (advance_->driver != nullptr) {
      return absl::FailedPreconditionError("the loop is already being advanced");
    }
    advance_->last_sequence = log_.last_sequence();
  }
  state->advance.emplace(*hosted_, goal);
  state->in_attach = in_attach;
  state->driver = &driver;
  return advance_ = state;
}

void LoopSession::BeginWork() {
  work_began_ = SteadyClock::now();
  bytes_before_work_ = hosted_->bytes();
}

bool LoopSession::RunSlice(const LoopListener* runner) {
  if (!hosted_) return false;
  BeginWork();
  const uint64_t sequence_before = log_.last_sequence();
  const size_t log_bytes_before = log_.bytes();
  std::optional<engine::Halt> halt;
  SteadyClock::duration spent{0};
  for (int step = 0; !halt && step < kSliceSteps && spent < kSliceTime &&
                     log_.bytes() < log_bytes_before + kSliceEventBytes;
       ++step) {
    halt = on_wall_clock_ ? StepOnWallClock() : advance_->advance->Step(*hosted_);
    spent = SteadyClock::now() - work_began_;
  }
  // Otherwise the event stays open, for the timer that its callback's return queues again.
  if (halt && !hosted_->is_due()) recorder_.Flush();
  if (halt == engine::Halt::kEnded) End();
  on_wall_clock_ ? SettleWallClock(halt) : SettleAdvance(halt, spent);
  // Nobody holds a wall clock back, but an attached client gets the chance to read.
  Account(on_wall_clock_ && attachment_.stream == nullptr ? log_.last_sequence() : sequence_before);
  if (halt || log_.last_sequence() != sequence_before) WakeListeners(runner);
  return !halt;
}

void LoopSession::SettleAdvance(std::optional<engine::Halt> halt, SteadyClock::duration spent) {
  advance_->time_spent += spent;
  v1::Stop stop;
  if (halt) {
    if (halt == engine::Halt::kNeedsClient && advance_->in_attach) return;
    stop = DescribeHalt(*halt, advance_->advance->goal());
  } else {
    if (advance_->time_spent < engine::Millis(host_.limits.max_call_ms) || hosted_->is_unwinding())
      return;
    if (!hosted_->is_due()) recorder_.Flush();
    stop.set_reason(v1::STOP_REASON_TIME_LIMIT);
    stop.set_message(absl::StrCat("the server's --max-call-ms is ", host_.limits.max_call_ms));
  }
  *stop.mutable_loop() = Describe();
  advance_->stop = std::move(stop);
  advance_->last_sequence = log_.last_sequence();
  advance_.reset();
}

std::optional<engine::Halt> LoopSession::StepOnWallClock() {
  const uint64_t budget = std::min(kMaxWallCallbacksWithoutWait, host_.limits.max_callbacks);
  if (hosted_->finished_callbacks() - finished_at_last_wait_ >= budget) {
    hosted_->loop().Stop(engine::EndReason::kCallbackBudget,
                         absl::StrCat("the loop ran ", budget, " callbacks without waiting"));
  }
  return engine::StepInRealTime(*hosted_, WallTime());
}

void LoopSession::SettleWallClock(std::optional<engine::Halt> halt) {
  if (!halt) return WakeAt(WallTime());
  if (halt == engine::Halt::kEnded) return WakeAt(std::nullopt);
  finished_at_last_wait_ = hosted_->finished_callbacks();
  WakeAt(halt == engine::Halt::kNeedsClient ? std::nullopt
                                            : engine::WakeUpTime(*hosted_, WallTime()));
}

void LoopSession::WakeAt(std::optional<engine::Micros> time) {
  if (wake_up_) host_.executor.Cancel(*std::exchange(wake_up_, std::nullopt));
  if (!time) return;
  wake_up_ = host_.executor.PostAt(created_ + *time, [weak = weak_from_this()] {
    if (const std::shared_ptr<LoopSession> self = weak.lock()) {
      const std::lock_guard lock(self->mutex_);
      self->RunSlice(nullptr);
    }
  });
}

engine::Micros LoopSession::WallTime() const {
  return std::chrono::duration_cast<engine::Micros>(SteadyClock::now() - created_);
}

void LoopSession::End() {
  result_ = std::make_unique<v1::RunResult>(ToMessage(hosted_->loop().result()));
  hosted_.reset();
}

bool LoopSession::MustInterrupt() {
  Account(0);
  if (doomed_) {
    hosted_->loop().Stop(engine::EndReason::kInterrupted,
                         "the loop was deleted, or its server stops");
  } else if (host_.memory.exhausted() && hosted_->bytes() > bytes_before_work_) {
    hosted_->loop().Stop(engine::EndReason::kResourceLimit,
                         std::string(host_.memory.Refusal().message()));
  } else if (SteadyClock::now() - work_began_ > kMaxCallbackTime) {
    hosted_->loop().Stop(engine::EndReason::kInterrupted,
                         "one callback ran for more than 10 seconds");
  }
  return hosted_->loop().stopped();
}

void LoopSession::Account(uint64_t last_droppable_sequence) {
  log_.Trim(host_.limits.max_retained_events, host_.memory.event_allowance(),
            last_droppable_sequence);
  host_.memory.Charge(charged_bytes_, sizeof(*this) + kBytesBesideSession + log_.bytes() +
                                          requests_.size() * kBytesPerRequest +
                                          (hosted_ ? hosted_->bytes() : 0));
}

void LoopSession::AddListener(const LoopListener& listener) {
  listeners_.push_back(&listener);
  listener_count_ = listeners_.size();
}

void LoopSession::RemoveListener(const LoopListener& listener) {
  std::erase(listeners_, &listener);
  Touch();
  listener_count_ = listeners_.size();
  if (attachment_.stream == &listener) attachment_.stream = nullptr;
  if (advance_ && advance_->driver == &listener) advance_->driver = nullptr;
}

void LoopSession::WakeListeners(const LoopListener* except) const {
  for (const LoopListener* listener : listeners_) {
    if (listener != except) listener->wake();
  }
}

}  // namespace tickwise::service
