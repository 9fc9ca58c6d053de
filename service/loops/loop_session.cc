#include "service/loops/loop_session.h"

#include <utility>

#include "base/status_macros.h"
#include "service/loops/goal_reader.h"

namespace tickwise::service {
namespace {

constexpr size_t kRequestsRemembered = 1024;
constexpr size_t kBytesPerRequest = 400;
// The loop's coroutine frames, its registry entries, and the allocator's headers.
constexpr size_t kBytesBesideSession = 1500;

}  // namespace

LoopSession::LoopSession(std::string id, NewLoop loop, LoopHost& host)
    : id_(std::move(id)),
      profile_(*loop.profile),
      on_wall_clock_(loop.on_wall_clock),
      host_(host),
      loop_(std::move(loop), host, interrupted_),
      requests_(kRequestsRemembered),
      memory_(host.memory) {
  if (on_wall_clock_) loop_.hosted().StopGatheringCalls();
  ChargeMemory();
}

bool LoopSession::IsUnusedSince(SteadyClock::time_point time) const {
  return !has_listeners_ && last_used_.load() < time;
}

void LoopSession::Discard() {
  Interrupt();
  const TimedMutex::Lock lock(mutex_);
  loop_.Discard();
  ScheduleSlice(std::nullopt);
  listeners_.Wake();
}

void LoopSession::AddListener(const LoopListener& listener) {
  const TimedMutex::Lock lock(mutex_);
  listeners_.all.push_back(&listener);
  has_listeners_ = true;
}

void LoopSession::RemoveListener(const LoopListener& listener) {
  const TimedMutex::Lock lock(mutex_);
  std::erase(listeners_.all, &listener);
  listeners_.all.shrink_to_fit();
  MarkUsed();
  has_listeners_ = !listeners_.all.empty();
  if (listeners_.attached == &listener) listeners_.attached = nullptr;
  if (advance() && advance()->owner == &listener) advance()->owner = nullptr;
}

std::optional<v1::Loop> LoopSession::DescribeBy(SteadyClock::time_point deadline) {
  if (!mutex_.TryLockUntil(deadline)) return DescribeWithoutLock();
  std::optional<v1::Loop> loop;
  if (loop_.CheckExists().ok()) loop = Describe();
  mutex_.Unlock();
  return loop;
}

v1::Loop LoopSession::DescribeWithoutLock() const {
  v1::Loop loop;
  loop.set_id(id_);
  loop.set_profile(profile_.name);
  loop.set_clock(on_wall_clock_ ? v1::CLOCK_WALL : v1::CLOCK_VIRTUAL);
  loop.set_state(v1::LOOP_STATE_STARTED);
  return loop;
}

v1::Loop LoopSession::Describe() {
  v1::Loop loop = DescribeWithoutLock();
  loop.set_last_sequence(loop_.log().last_sequence());
  loop.set_first_retained_sequence(loop_.log().first_sequence());
  if (const v1::RunResult* result = loop_.result()) {
    loop.set_state(v1::LOOP_STATE_ENDED);
    loop.set_time_ms(result->elapsed_ms());
    *loop.mutable_result() = *result;
  } else if (loop_.is_alive()) {
    const engine::HostedLoop& hosted = loop_.hosted();
    if (!on_wall_clock_ && hosted.loop().event().sequence == 0) loop.set_state(v1::LOOP_STATE_NEW);
    loop.set_time_ms(ToMilliseconds(on_wall_clock_ ? wall_clock_.Now() : hosted.now()));
    loop.set_pending_callbacks(hosted.pending_callbacks());
  }
  return loop;
}

void LoopSession::Remember(const RequestKey& key, Answer answer) {
  requests_.Remember(key, std::move(answer));
  ChargeMemory();
}

void LoopSession::ChargeMemory() {
  memory_.Set(sizeof(*this) + kBytesBesideSession + requests_.size() * kBytesPerRequest);
}

void LoopSession::OnChanged() {
  loop_.TrimAndCharge(0);
  if (on_wall_clock_) ScheduleSlice(SteadyClock::now());
}

absl::Status LoopSession::FinishClientCallback(engine::Batch done, bool read_clock) {
  if (on_wall_clock_) loop_.hosted().virtual_world()->AdvanceTo(wall_clock_.Now());
  RETURN_IF_ERROR(loop_.FinishClientCallback(std::move(done), read_clock));
  OnChanged();
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<AdvanceState>> LoopSession::BeginAdvance(const v1::Goal& message,
                                                                        bool in_attach,
                                                                        const LoopListener& owner) {
  RETURN_IF_ERROR(loop_.CheckAlive());
  ASSIGN_OR_RETURN(const engine::Goal goal, ReadGoal(in_attach ? "advance" : "goal", message,
                                                     loop_.hosted().now(), host_.limits));
  if (goal.time && loop_.follows_witness()) {
    return absl::FailedPreconditionError(
        "a loop that follows a witness cannot stop at a time; run it to its end, or for a number "
        "of callbacks");
  }
  auto state = std::make_shared<AdvanceState>();
  state->after_sequence = loop_.log().last_sequence();
  if (!on_wall_clock_) {
    state->in_attach = in_attach;
    state->owner = &owner;
    RETURN_IF_ERROR(virtual_time_.Begin(loop_, goal, state));
  } else if (goal.finish) {
    loop_.hosted().HoldOpen(false);
    OnChanged();
  } else {
    return absl::FailedPreconditionError(
        "a wall-clock loop runs by itself, and its only goal is finish");
  }
  return state;
}

bool LoopSession::RunSlice(const LoopListener* runner) {
  if (!loop_.is_alive()) return false;
  const uint64_t last_before = loop_.log().last_sequence();
  std::optional<engine::Halt> halt;
  if (on_wall_clock_) {
    halt = wall_clock_.RunSlice(loop_, host_.limits);
    ScheduleSlice(wall_clock_.NextSlice(loop_, halt));
  } else {
    const std::shared_ptr<AdvanceState> state = advance();
    halt = virtual_time_.RunSlice(loop_, host_.limits);
    if (state->stop) *state->stop->mutable_loop() = Describe();
  }
  const uint64_t last = loop_.log().last_sequence();
  // A wall-clock loop waits for no reader, so it keeps the new events only for an attached client.
  loop_.TrimAndCharge(on_wall_clock_ && listeners_.attached == nullptr ? last : last_before);
  if (halt || last != last_before) listeners_.Wake(runner);
  return !halt;
}

void LoopSession::ScheduleSlice(std::optional<SteadyClock::time_point> time) {
  if (next_slice_) host_.executor.Cancel(*std::exchange(next_slice_, std::nullopt));
  if (!time) return;
  next_slice_ = host_.executor.PostAt(*time, [weak = weak_from_this()] {
    if (const std::shared_ptr<LoopSession> self = weak.lock()) {
      const TimedMutex::Lock lock(self->mutex_);
      self->RunSlice(nullptr);
    }
  });
}

}  // namespace tickwise::service
