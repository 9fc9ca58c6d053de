// A hosted loop's latest events, from which each of its streams reads at its own pace. RecordedLoop
// appends to it. Every call needs the loop's lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "engine/loop/fifo.h"
#include "tickwise/v1/event.pb.h"

namespace tickwise::service {

using Events = google::protobuf::RepeatedPtrField<v1::Event>;

class EventLog {
 public:
  // Requires the next sequence number.
  void Append(const v1::Event& event);

  // Adds a message's worth of the events after `cursor`, up to `last`, and moves the cursor. Fails
  // with OUT_OF_RANGE if the first of them has been dropped.
  absl::Status Read(uint64_t& cursor, uint64_t last, Events& events);

  // Drops the oldest events until both bounds hold, but none after `last`.
  void Trim(uint64_t max_events, size_t max_bytes, uint64_t last);

  uint64_t first_sequence() const { return dropped_ + 1; }
  uint64_t last_sequence() const { return dropped_ + events_.size(); }
  size_t bytes() const { return bytes_; }

 private:
  // Serialized, which takes a fraction of the room.
  engine::Fifo<std::string> events_;
  uint64_t dropped_ = 0;
  size_t bytes_ = 0;
};

}  // namespace tickwise::service
