// Tells a Run, Explore or Check call when to stop, and when to send what it has. Time spent waiting
// for a slow reader counts towards the call's deadline, but not towards its time limit. The order
// runners use one for each call, on that call's thread.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "service/orders/order_runner.h"

namespace tickwise::service {

class CallTimer {
 public:
  // `time_limit_ms` is the request's, in `field`. `call` must outlive the timer.
  static absl::StatusOr<CallTimer> Start(std::string_view field, double time_limit_ms,
                                         const OrderCall& call);

  // When the time is up, as things stand.
  absl::Time end() const;
  // Cheap enough for RunLimits::interrupted.
  bool ShouldStop();
  bool cancelled() const { return cancelled_; }
  // Such as "the time limit of 10s was reached".
  std::string TimeUpMessage() const;

  // Whether it is time to send what has gathered, however little.
  bool MessageIsDue() const { return now_ >= next_message_; }
  template <typename Response>
  void Send(const Sink<Response>& sink, Response& response) {
    const absl::Time before = absl::Now();
    cancelled_ = cancelled_ || !sink(response);
    response.Clear();
    now_ = absl::Now();
    limit_end_ += now_ - before;
    next_message_ = now_ + kMessageInterval;
  }

 private:
  static constexpr absl::Duration kMessageInterval = absl::Milliseconds(100);

  CallTimer(absl::Duration limit, const OrderCall& call);

  const OrderCall* call_;
  absl::Duration limit_;
  absl::Time now_;
  absl::Time limit_end_;
  absl::Time deadline_end_;
  absl::Time next_poll_;
  absl::Time next_message_;
  bool cancelled_ = false;
};

}  // namespace tickwise::service
