#include "service/convert/event_recorder.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text.h"

namespace tickwise::service {
namespace {

// With these an event fits in the 4 MiB that clients accept, even if no byte of it is UTF-8.
constexpr size_t kMaxEventBytes = 1 << 20;
constexpr size_t kMaxLabelBytes = 1024;
constexpr size_t kMaxMessageBytes = 16 << 10;
constexpr size_t kBytesPerTicket = 16;

// The API's enums are the engine's, in the same order, after an UNSPECIFIED.
template <typename To, typename From>
constexpr To Shifted(From value) {
  return static_cast<To>(static_cast<int>(value) + 1);
}
static_assert(Shifted<v1::Phase>(engine::Phase::kRender) == v1::Phase_MAX);
static_assert(Shifted<v1::CallbackKind>(engine::CallbackKind::kAnimationFrame) ==
              v1::CallbackKind_MAX);
static_assert(Shifted<v1::EndReason>(engine::EndReason::kInterrupted) == v1::END_REASON_TIME_LIMIT);
static_assert(Shifted<v1::EndReason>(engine::EndReason::kInvalidSource) == v1::EndReason_MAX);

void MoveLines(std::string& text, google::protobuf::RepeatedPtrField<std::string>& lines) {
  if (text.empty()) return;
  const std::string all = std::exchange(text, {});
  for (const std::string_view line : absl::StrSplit(absl::StripSuffix(all, "\n"), '\n')) {
    lines.Add(base::ToUtf8(line));
  }
}

}  // namespace

double ToMilliseconds(engine::Micros time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

v1::CallbackKind ToMessage(engine::CallbackKind kind) { return Shifted<v1::CallbackKind>(kind); }

v1::RunResult ToMessage(const engine::RunResult& result) {
  v1::RunResult message;
  message.set_reason(result.reason == engine::EndReason::kAbandoned
                         ? v1::END_REASON_BLOCKED
                         : Shifted<v1::EndReason>(result.reason));
  message.set_exit_code(result.exit_code);
  message.set_message(base::ToUtf8(result.message, kMaxMessageBytes));
  for (const std::string& warning : result.warnings) {
    message.add_warnings(base::ToUtf8(warning, kMaxMessageBytes));
  }
  message.set_callbacks(result.callbacks);
  message.set_elapsed_ms(ToMilliseconds(result.elapsed));
  return message;
}

EventRecorder::EventRecorder(const engine::Subject* subject, bool include_queues,
                             std::function<void(v1::Event&)> on_event)
    : subject_(subject), include_queues_(include_queues), on_event_(std::move(on_event)) {}

void EventRecorder::Flush() {
  if (event_.sequence() == 0) return;
  MoveLines(stdout_, *event_.mutable_lines());
  MoveLines(stderr_, *event_.mutable_error_lines());
  on_event_(event_);
  // Clear is the quicker, but would keep the memory of the lists.
  if (std::exchange(bytes_, 0) == 0) {
    event_.Clear();
  } else {
    v1::Event().Swap(&event_);
  }
}

template <typename Message>
void EventRecorder::Describe(engine::CallbackKind kind, const engine::Callback& callback,
                             std::string_view label, Message& message) {
  message.set_kind(Shifted<v1::CallbackKind>(kind));
  message.set_ticket(callback.ticket);
  if (label.size() <= kMaxLabelBytes && std::ranges::all_of(label, absl::ascii_isascii)) {
    message.set_label(label);
  } else {
    message.set_label(base::ToUtf8(label, kMaxLabelBytes));
  }
  if (subject_ == nullptr || callback.site == engine::kNoSite) return;
  const auto [entry, is_new] = locations_.try_emplace(callback.site);
  if (is_new) {
    entry->second = subject_->Locate(callback.site);
    entry->second.file = base::ToUtf8(entry->second.file, kMaxLabelBytes);
  }
  message.set_file(entry->second.file);
  message.set_line(entry->second.line);
}

void EventRecorder::OnEvent(const engine::Event& event, std::string_view label) {
  Flush();
  event_.set_sequence(event.sequence);
  event_.set_time_ms(ToMilliseconds(event.time));
  event_.set_iteration(event.iteration);
  event_.set_phase(Shifted<v1::Phase>(event.phase));
  // The engine keeps only the low 32 bits of the parent's sequence number.
  const uint32_t age = static_cast<uint32_t>(event.sequence) - event.callback.parent;
  event_.set_scheduled_by(event.callback.parent == 0 ? 0 : event.sequence - age);
  Describe(event.kind, event.callback, label, event_);
}

bool EventRecorder::Reserve(size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > kMaxEventBytes) event_.set_truncated(true);
  return !event_.truncated();
}

void EventRecorder::OnOutput(engine::Stream stream, std::string_view text) {
  const size_t room = kMaxEventBytes - std::min(bytes_, kMaxEventBytes);
  Reserve(text.size());
  (stream == engine::Stream::kStdout ? stdout_ : stderr_) += text.substr(0, room);
}

void EventRecorder::OnQueued(engine::CallbackKind kind, const engine::Callback& callback,
                             std::string_view label) {
  if (!include_queues_ || event_.truncated()) return;
  v1::QueuedCallback& queued = *event_.add_queued();
  Describe(kind, callback, label, queued);
  if (!Reserve(kBytesPerTicket + queued.label().size() + queued.file().size())) {
    event_.mutable_queued()->RemoveLast();
  }
}

void EventRecorder::OnCancelled(const engine::Callback& callback) {
  if (include_queues_ && Reserve(kBytesPerTicket)) event_.add_cancelled(callback.ticket);
}

void EventRecorder::OnDelay(double delay_ms) {
  if (include_queues_ && !event_.truncated()) {
    event_.mutable_queued()->rbegin()->set_delay_ms(delay_ms);
  }
}

void EventRecorder::OnThrow(std::string_view error) {
  if (include_queues_) event_.set_thrown(base::ToUtf8(error, kMaxMessageBytes));
}

}  // namespace tickwise::service
