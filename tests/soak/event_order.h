// Checks that one reader in the soak got each event once and in order: both the server's sequence
// numbers and the lines that the callbacks print must count 1, 2, 3 and so on. Each reader has its
// own, on its own thread.
#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "tickwise/v1/event.pb.h"

namespace tickwise::tests {

class EventOrder {
 public:
  absl::Status Take(const google::protobuf::RepeatedPtrField<v1::Event>& events);
  // For an event without lines that went to another reader.
  void SkipOne() { ++events_; }
  // Whether nothing is missing at the end.
  absl::Status CheckComplete(uint64_t lines, uint64_t events) const;

  uint64_t events() const { return events_; }

 private:
  uint64_t events_ = 0;
  uint64_t lines_ = 0;
};

}  // namespace tickwise::tests
