#include "service/loops/recorded_loop.h"

#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace tickwise::service {
namespace {

using engine::EndReason;

// A slice ends at the first of these.
constexpr int kSliceSteps = 1000;
constexpr size_t kSliceEventBytes = 256 << 10;
constexpr engine::Millis kSliceTime{5};
// One callback cannot be cut into slices.
constexpr engine::Millis kMaxCallbackTime{10'000};

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

}  // namespace

absl::Status AdmitBatch(const engine::Batch& batch, uint64_t backlog, const LoopHost& host) {
  const uint64_t added = CountScheduled(batch);
  // A batch that schedules nothing is let through, since it may cancel callbacks.
  if (added > 0 && backlog + added > host.limits.max_pending_callbacks) {
    return OverLimit("max-pending-callbacks", host.limits.max_pending_callbacks,
                     "the loop would have too many pending callbacks");
  }
  return host.memory.Admit(EstimateBytes(batch));
}

RecordedLoop::RecordedLoop(engine::Batch first, const engine::NodeProfile& profile,
                           bool include_queues, LoopHost& host,
                           const std::atomic<bool>& interrupted)
    : host_(host),
      interrupted_(interrupted),
      memory_(host.memory),
      recorder_(nullptr, include_queues, [this](v1::Event& event) { log_.Append(event); }),
      hosted_(std::make_unique<engine::HostedLoop>(
          std::move(first), profile, recorder_,
          engine::RunLimits{.max_callbacks = kUnlimited,
                            .max_pending = host.limits.max_pending_callbacks,
                            .max_output_bytes = kUnlimited,
                            .interrupted = [this] { return MustInterrupt(); }})) {}

absl::Status RecordedLoop::CheckExists() const {
  return discarded_ ? absl::NotFoundError("the loop was deleted") : absl::OkStatus();
}

absl::Status RecordedLoop::CheckAlive() const {
  if (!result_ || discarded_) return CheckExists();
  const std::string& why = result_->message();
  return absl::FailedPreconditionError(
      absl::StrCat("the loop has ended", why.empty() ? "" : ": ", why));
}

void RecordedLoop::Discard() {
  discarded_ = true;
  hosted_.reset();
  log_.Trim(0, 0, log_.last_sequence());
}

absl::StatusOr<engine::Batch> RecordedLoop::Read(BatchSource source) const {
  source.is_shared = [this](std::string_view label) { return hosted_->HasSharedCallback(label); };
  ASSIGN_OR_RETURN(engine::Batch batch, ReadBatch(source, hosted_->loop().profile()));
  RETURN_IF_ERROR(AdmitBatch(batch, hosted_->backlog(), host_));
  return batch;
}

absl::Status RecordedLoop::FinishClientCallback(engine::Batch done) {
  BeginWork();
  return hosted_->FinishClientCallback(std::move(done));
}

RecordedLoop::Slice RecordedLoop::RunSlice(absl::FunctionRef<std::optional<engine::Halt>()> step) {
  BeginWork();
  const size_t max_log_bytes = log_.bytes() + kSliceEventBytes;
  Slice slice;
  for (int steps = 0; steps < kSliceSteps && !slice.halt; ++steps) {
    slice.halt = step();
    slice.spent = SteadyClock::now() - work_began_;
    if (slice.spent >= kSliceTime || log_.bytes() >= max_log_bytes) break;
  }
  // Without a halt the event stays open: an interval is queued again only in the next step.
  if (slice.halt) FlushEvent();
  if (slice.halt == engine::Halt::kEnded) {
    result_ = std::make_unique<v1::RunResult>(ToMessage(hosted_->loop().result()));
    hosted_.reset();
  }
  return slice;
}

void RecordedLoop::FlushEvent() {
  if (!hosted_->is_due()) recorder_.Flush();
}

void RecordedLoop::TrimAndCharge(uint64_t last_droppable_sequence) {
  log_.Trim(host_.limits.max_retained_events, host_.memory.event_allowance(),
            last_droppable_sequence);
  memory_.Set(log_.bytes() + (hosted_ ? hosted_->bytes() : 0));
}

void RecordedLoop::BeginWork() {
  work_began_ = SteadyClock::now();
  bytes_before_work_ = hosted_->bytes();
}

bool RecordedLoop::MustInterrupt() {
  TrimAndCharge(0);
  engine::NodeLoop& loop = hosted_->loop();
  if (interrupted_) {
    loop.Stop(EndReason::kInterrupted, "the loop was deleted, or its server stops");
  } else if (host_.memory.exhausted() && hosted_->bytes() > bytes_before_work_) {
    loop.Stop(EndReason::kResourceLimit, std::string(host_.memory.Refusal().message()));
  } else if (SteadyClock::now() - work_began_ > kMaxCallbackTime) {
    loop.Stop(EndReason::kInterrupted, "one callback ran for more than 10 seconds");
  }
  return loop.stopped();
}

}  // namespace tickwise::service
