// What is known of a call apart from its messages. CallGate makes one when the call begins, and at
// its end hands it to the metrics and the access log. Plain data, of which each call has its own.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "service/loops/caller.h"
#include "service/loops/executor.h"

namespace tickwise::service {

struct CallRecord {
  // One of our own names, never a client's text.
  std::string_view method;
  SteadyClock::time_point began = SteadyClock::now();
  // The client's address. Only known for the access log.
  std::string peer = "";
  // If this is an error, the call must end with it and `caller` is empty.
  absl::Status refusal = absl::OkStatus();
  Caller caller = {};
};

}  // namespace tickwise::service
