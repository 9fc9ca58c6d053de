#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/status_macros.h"
#include "base/text.h"
#include "engine/loop/run.h"
#include "service/convert/errors.h"
#include "service/convert/event_recorder.h"
#include "service/convert/subject_reader.h"
#include "service/orders/call_timer.h"
#include "service/orders/failure_messages.h"
#include "service/orders/order_runner.h"

namespace tickwise::service {
namespace {

constexpr size_t kRunBatchBytes = 64 << 10;
// Roughly what a message costs beside its text.
constexpr size_t kOutputOverhead = 16;
constexpr size_t kEventOverhead = 40;
// A batch's messages are used again for the next batch, unless one was larger than this.
constexpr size_t kMostKeptEventBytes = 2 << 10;

bool HasOnlyItsPlace(const v1::Event& event) {
  return event.lines().empty() && event.error_lines().empty() && event.queued().empty() &&
         event.cancelled().empty() && !event.has_thrown();
}

// Gathers a run's output and events into messages.
class RunStreamer final : public engine::Observer {
 public:
  RunStreamer(const v1::RunRequest& request, const engine::Subject& subject, CallTimer& timer,
              const Sink<v1::RunResponse>& sink)
      : wants_events_(request.include_events() || request.include_queues()),
        wants_queues_(request.include_queues()),
        recorder_(request.has_script() ? &subject : nullptr, request.include_queues(),
                  [this](const v1::Event& event) { Add(event); }),
        timer_(timer),
        sink_(sink) {}

  bool WantsEvents() const override { return wants_events_; }
  void OnEvent(const engine::Event& event, std::string_view label) override {
    recorder_.OnEvent(event, label);
  }
  bool WantsQueues() const override { return wants_queues_; }
  void OnQueued(engine::CallbackKind kind, const engine::Callback& callback,
                std::string_view label) override {
    recorder_.OnQueued(kind, callback, label);
  }
  void OnCancelled(const engine::Callback& callback) override { recorder_.OnCancelled(callback); }
  void OnDelay(double delay_ms) override { recorder_.OnDelay(delay_ms); }
  void OnThrow(std::string_view error) override { recorder_.OnThrow(error); }

  void OnOutput(engine::Stream stream, std::string_view text) override {
    if (wants_events_) recorder_.OnOutput(stream, text);
    if (stream != stream_) CloseOutput();
    stream_ = stream;
    while (!text.empty() && !timer_.cancelled()) {
      const std::string_view piece = base::WholeCharacters(text, kRunBatchBytes);
      text.remove_prefix(piece.size());
      output_ += piece;
      Grow(piece.size());
    }
  }

  void Send() {
    CloseOutput();
    timer_.Send(sink_, response_);
    if (std::exchange(has_large_event_, false)) v1::RunResponse().Swap(&response_);
    bytes_ = 0;
  }

  // So that a slow script's output is seen as it comes.
  void SendIfDue() {
    if (bytes_ > 0 && timer_.MessageIsDue()) Send();
  }

  void Finish(const engine::RunResult& result) {
    recorder_.Flush();
    *response_.mutable_result() = ToMessage(result);
    response_.set_witness(result.witness);
    response_.set_runner(ToMessage(result.runner));
    if (result.reason == engine::EndReason::kFatalError && result.error) {
      Write(*result.error, *response_.mutable_error());
    }
    for (const engine::TestResult& test : result.tests) {
      using enum engine::TestResult::State;
      if (test.state == kUnfinished) continue;
      v1::TestResult& message = *response_.add_tests();
      message.set_name(test.name);
      message.set_skipped(test.state == kSkipped);
      message.set_sequence(test.sequence);
      if (test.state == kFailed) Write(test.failure, *message.mutable_failure());
    }
    Send();
  }

 private:
  void Add(const v1::Event& event) {
    const size_t bytes = HasOnlyItsPlace(event)
                             ? kEventOverhead + event.label().size() + event.file().size()
                             : event.ByteSizeLong();
    has_large_event_ = has_large_event_ || bytes > kMostKeptEventBytes;
    // A copy into a message that has its memory is quicker than a move.
    response_.add_events()->MergeFrom(event);
    Grow(bytes);
  }

  void Grow(size_t bytes) {
    bytes_ += bytes;
    if (bytes_ >= kRunBatchBytes) Send();
  }

  void CloseOutput() {
    if (output_.empty()) return;
    v1::Output& output = *response_.add_output();
    output.set_stream(stream_ == engine::Stream::kStdout ? v1::OUTPUT_STREAM_STDOUT
                                                         : v1::OUTPUT_STREAM_STDERR);
    output.set_text(base::ToUtf8(output_));
    if (output.text() != output_) output.set_raw(output_);
    output_.clear();
    bytes_ += kOutputOverhead;
  }

  const bool wants_events_;
  const bool wants_queues_;
  EventRecorder recorder_;
  CallTimer& timer_;
  const Sink<v1::RunResponse>& sink_;
  v1::RunResponse response_;
  engine::Stream stream_ = engine::Stream::kStdout;
  std::string output_;
  size_t bytes_ = 0;
  bool has_large_event_ = false;
};

absl::Status ReadRunOptions(const v1::RunRequest& request, const Limits& limits,
                            engine::RunOptions& options) {
  if (request.has_seed()) options.seed = request.seed();
  if (request.has_witness()) options.witness = request.witness();
  engine::RunLimits& run = options.limits;
  run.max_pending = limits.max_pending_callbacks;
  RETURN_IF_ERROR(ReadBudget("max_callbacks", request.max_callbacks(), run.max_callbacks,
                             "max-callbacks", limits.max_callbacks, run.max_callbacks));
  return ReadBudget("max_output_bytes", request.max_output_bytes(), run.max_output_bytes,
                    "max-output-bytes", limits.max_output_bytes, run.max_output_bytes);
}

}  // namespace

absl::Status LocalOrderRunner::Run(const v1::RunRequest& request, const OrderCall& call,
                                   const Sink<v1::RunResponse>& sink) {
  ASSIGN_OR_RETURN(CallTimer timer,
                   CallTimer::Start("time_limit_ms", request.time_limit_ms(), call));
  engine::RunOptions options;
  RETURN_IF_ERROR(ReadRunOptions(request, call.limits, options));
  ASSIGN_OR_RETURN(const std::unique_ptr<engine::Subject> subject,
                   ReadSubject(request, call.limits));
  if (request.has_mocha_timeout_ms() &&
      !subject->UseMocha(engine::Millis(request.mocha_timeout_ms()))) {
    return InvalidField("mocha_timeout_ms", "only a script for Node can be a test file for Mocha");
  }

  RunStreamer streamer(request, *subject, timer, sink);
  if (call.flush != nullptr) *call.flush = [&streamer] { streamer.Send(); };
  options.limits.interrupted = [&] {
    streamer.SendIfDue();
    return timer.ShouldStop();
  };
  absl::StatusOr<engine::RunResult> result = engine::RunOnce(*subject, options, streamer);
  if (timer.cancelled()) return absl::CancelledError("the call was cancelled");
  if (!result.ok()) return InvalidField("witness", result.status().message());
  if (result->reason == engine::EndReason::kInterrupted) result->message = timer.TimeUpMessage();
  streamer.Finish(*result);
  return absl::OkStatus();
}

}  // namespace tickwise::service
