#include "service/loops/recorded_loop.h"

#include <time.h>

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

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

// Unlike real time, this does not pass while a busy machine keeps the thread waiting.
std::chrono::nanoseconds ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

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

RecordedLoop::RecordedLoop(NewLoop loop, LoopHost& host, const std::atomic<bool>& interrupted)
    : host_(host),
      interrupted_(interrupted),
      memory_(host.memory),
      recorder_(nullptr, loop.include_queues, [this](v1::Event& event) { log_.Append(event); }),
      history_(host.limits.max_history_bytes),
      schedule_(std::make_unique<engine::LoopSchedule>(loop.seed, std::move(loop.witness))) {
  if (follows_witness()) {
    history_.answers().readings = schedule_->witness()->readings;
    history_.answers().choices = schedule_->witness()->choices;
  } else {
    schedule_->virtual_world()->RecordInto(history_.answers());
  }
  hosted_ = std::make_unique<engine::HostedLoop>(
      std::move(loop.first),
      engine::HostedLoop::Setup{.profile = *loop.profile,
                                .world = schedule_->world(),
                                .virtual_world = schedule_->virtual_world(),
                                .history = &history_,
                                .main_callback = std::move(loop.main_callback)},
      recorder_,
      engine::RunLimits{.max_callbacks = kUnlimited,
                        .max_pending = host.limits.max_pending_callbacks,
                        .max_output_bytes = kUnlimited,
                        .interrupted = [this] { return MustInterrupt(); }});
}

absl::Status RecordedLoop::CheckExists() const {
  return discarded_ ? absl::NotFoundError("the loop was deleted") : absl::OkStatus();
}

absl::Status RecordedLoop::CheckAlive() const {
  if (!result_ || discarded_) return CheckExists();
  const std::string& why = result_->message();
  return absl::FailedPreconditionError(
      absl::StrCat("the loop has ended", why.empty() ? "" : ": ", why));
}

absl::Status RecordedLoop::CheckTakesCalls() const {
  RETURN_IF_ERROR(CheckAlive());
  if (!follows_witness() || hosted_->loop().event().sequence == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the loop has begun to follow a witness, so only its own callbacks can change it");
}

absl::StatusOr<const engine::History::Contents*> RecordedLoop::history() const {
  RETURN_IF_ERROR(CheckExists());
  if (history_.contents() != nullptr) return history_.contents();
  return OverLimit("max-history-bytes", host_.limits.max_history_bytes,
                   "the loop's history grew too long to keep, or the server ran short of memory");
}

void RecordedLoop::Release() {
  hosted_.reset();
  schedule_.reset();
}

void RecordedLoop::Discard() {
  discarded_ = true;
  Release();
  history_.Drop();
  log_.Trim(0, 0, log_.last_sequence());
}

absl::StatusOr<engine::Batch> RecordedLoop::Read(BatchSource source) const {
  source.is_shared = [this](std::string_view label) { return hosted_->HasSharedCallback(label); };
  ASSIGN_OR_RETURN(engine::Batch batch, ReadBatch(source, hosted_->profile()));
  RETURN_IF_ERROR(AdmitBatch(batch, hosted_->backlog(), host_));
  return batch;
}

absl::Status RecordedLoop::FinishClientCallback(engine::Batch done, bool read_clock) {
  work_ = Work{.bytes_before = hosted_->bytes()};
  absl::Status status = hosted_->FinishClientCallback(std::move(done));
  work_.reset();
  if (status.ok() && read_clock) schedule_->NoteClockRead(hosted_->loop().event());
  return status;
}

RecordedLoop::Slice RecordedLoop::RunSlice(absl::FunctionRef<std::optional<engine::Halt>()> step) {
  const SteadyClock::time_point began = SteadyClock::now();
  const size_t bytes_before = hosted_->bytes();
  const size_t max_log_bytes = log_.bytes() + kSliceEventBytes;
  Slice slice;
  for (int steps = 0; steps < kSliceSteps && !slice.halt; ++steps) {
    work_ = Work{.bytes_before = bytes_before};
    slice.halt = step();
    work_.reset();
    slice.spent = SteadyClock::now() - began;
    if (slice.spent >= kSliceTime || log_.bytes() >= max_log_bytes) break;
  }
  // Without a halt the event stays open: an interval is queued again only in the next step.
  if (slice.halt) FlushEvent();
  if (slice.halt == engine::Halt::kEnded) {
    result_ =
        std::make_unique<v1::RunResult>(ToMessage(schedule_->Judge(hosted_->loop().result())));
    Release();
  }
  return slice;
}

void RecordedLoop::FlushEvent() {
  if (!hosted_->is_due()) recorder_.Flush();
}

void RecordedLoop::TrimAndCharge(uint64_t last_droppable_sequence) {
  log_.Trim(host_.limits.max_retained_events, host_.memory.event_allowance(),
            last_droppable_sequence);
  if (history_.bytes() > host_.memory.history_allowance()) history_.Drop();
  const size_t live_bytes = hosted_ ? hosted_->bytes() + schedule_->bytes() : 0;
  memory_.Set(log_.bytes() + history_.bytes() + live_bytes);
}

bool RecordedLoop::MustInterrupt() {
  if (!work_) return false;
  TrimAndCharge(0);
  const std::chrono::nanoseconds cpu = ThreadCpuTime();
  if (!work_->cpu_before) work_->cpu_before = cpu;
  const uint64_t max_cpu_ms = host_.limits.max_callback_cpu_ms;
  engine::EventLoop& loop = hosted_->loop();
  if (interrupted_) {
    loop.Stop(EndReason::kInterrupted, "the loop was deleted, or its server stops");
  } else if (host_.memory.exhausted() && hosted_->bytes() > work_->bytes_before) {
    loop.Stop(EndReason::kResourceLimit, std::string(host_.memory.Refusal().message()));
  } else if (cpu - *work_->cpu_before > engine::Millis(max_cpu_ms)) {
    const absl::Status refusal =
        OverLimit("max-callback-cpu-ms", max_cpu_ms, "one callback worked for too long");
    loop.Stop(EndReason::kInterrupted, std::string(refusal.message()));
  }
  return loop.stopped();
}

}  // namespace tickwise::service
