#include "service/orders/call_timer.h"

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/convert/program_reader.h"

namespace tickwise::service {
namespace {

constexpr uint64_t kUsualLimitMs = 10'000;
constexpr absl::Duration kPollInterval = absl::Milliseconds(5);
// A fifth of the time to the deadline, up to this, is kept for the result to reach the client.
constexpr absl::Duration kMaxMargin = absl::Seconds(1);

}  // namespace

absl::StatusOr<CallTimer> CallTimer::Start(std::string_view field, double time_limit_ms,
                                           const OrderCall& call) {
  ASSIGN_OR_RETURN(const engine::Micros asked, ReadDuration(field, time_limit_ms));
  uint64_t limit_ms = 0;
  RETURN_IF_ERROR(ReadBudget(field, std::chrono::ceil<engine::Millis>(asked).count(), kUsualLimitMs,
                             "max-call-ms", call.limits.max_call_ms, limit_ms));
  return CallTimer(absl::Milliseconds(limit_ms), call);
}

CallTimer::CallTimer(absl::Duration limit, const OrderCall& call)
    : call_(&call),
      limit_(limit),
      now_(absl::Now()),
      limit_end_(now_ + limit),
      deadline_end_(call.deadline - std::min((call.deadline - now_) / 5, kMaxMargin)),
      next_poll_(now_ + kPollInterval),
      next_message_(now_ + kMessageInterval) {}

absl::Time CallTimer::end() const { return std::min(limit_end_, deadline_end_); }

bool CallTimer::ShouldStop() {
  now_ = absl::Now();
  if (now_ >= next_poll_) {
    next_poll_ = now_ + kPollInterval;
    cancelled_ = cancelled_ || call_->cancelled();
  }
  return cancelled_ || now_ >= end();
}

std::string CallTimer::TimeUpMessage() const {
  if (deadline_end_ < limit_end_) return "the call's deadline was about to pass";
  return absl::StrCat("the time limit of ", absl::FormatDuration(limit_), " was reached");
}

}  // namespace tickwise::service
