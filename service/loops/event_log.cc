#include "service/loops/event_log.h"

#include <algorithm>
#include <utility>

#include "absl/log/check.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "service/convert/errors.h"

namespace tickwise::service {
namespace {

constexpr size_t kEventBatchBytes = 64 << 10;

// The queue has spare room, and the allocator a header.
size_t BytesOf(const std::string& event) { return event.size() + 3 * sizeof(std::string); }

}  // namespace

void EventLog::Append(const v1::Event& event) {
  CHECK_EQ(event.sequence(), last_sequence() + 1);
  std::string serialized = event.SerializeAsString();
  bytes_ += BytesOf(serialized);
  events_.Push(std::move(serialized));
}

absl::Status EventLog::Read(uint64_t& cursor, uint64_t last, Events& events) {
  last = std::min(last, last_sequence());
  if (cursor < std::min(dropped_, last)) {
    absl::Status status = absl::OutOfRangeError(
        absl::StrCat("events ", cursor + 1, " to ", dropped_,
                     " are no longer retained (see the server's --max-retained-events)"));
    status.SetPayload(kLimitPayload, absl::Cord("max-retained-events"));
    return status;
  }
  for (size_t bytes = 0; cursor < last && bytes < kEventBatchBytes; ++cursor) {
    const std::string& serialized = events_[cursor - dropped_];
    CHECK(events.Add()->ParseFromString(serialized));
    bytes += serialized.size();
  }
  return absl::OkStatus();
}

void EventLog::Trim(uint64_t max_events, size_t max_bytes, uint64_t last) {
  const size_t before = events_.size();
  for (; dropped_ < last && (events_.size() > max_events || bytes_ > max_bytes); ++dropped_) {
    bytes_ -= BytesOf(events_.Pop());
  }
  if (events_.size() * 2 >= before) return;
  // A queue keeps the room that it once needed.
  engine::Fifo<std::string> kept;
  while (!events_.empty()) kept.Push(events_.Pop());
  events_ = std::move(kept);
}

}  // namespace tickwise::service
