#include "service/loops/loop_drivers.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "service/loops/goal_reader.h"

namespace tickwise::service {
namespace {

using engine::Halt;

constexpr uint64_t kMaxCallbacksWithoutWait = 10'000'000;

}  // namespace

absl::Status VirtualTimeDriver::Begin(RecordedLoop& loop, const engine::Goal& goal,
                                      std::shared_ptr<AdvanceState> state) {
  if (advance_ && advance_->owner != nullptr) {
    return absl::FailedPreconditionError("the loop is already being advanced");
  }
  if (advance_) advance_->last_sequence = loop.log().last_sequence();
  advance_ = std::move(state);
  stepper_ = std::make_unique<engine::Advance>(loop.hosted(), goal);
  return absl::OkStatus();
}

std::optional<Halt> VirtualTimeDriver::RunSlice(RecordedLoop& loop, const Limits& limits) {
  const auto [halt, spent] = loop.RunSlice([&] { return stepper_->Step(loop.hosted()); });
  advance_->time_spent += spent;
  if (halt == Halt::kNeedsClient && advance_->in_attach) return halt;
  if (halt) {
    advance_->stop = DescribeHalt(*halt, stepper_->goal());
  } else if (advance_->time_spent >= engine::Millis(limits.max_call_ms) &&
             !loop.hosted().is_unwinding()) {
    loop.FlushEvent();
    v1::Stop& stop = advance_->stop.emplace();
    stop.set_reason(v1::STOP_REASON_TIME_LIMIT);
    stop.set_message(absl::StrCat("the server's --max-call-ms is ", limits.max_call_ms));
  }
  if (advance_->stop) {
    advance_->last_sequence = loop.log().last_sequence();
    *this = {};
  }
  return halt;
}

engine::Micros WallClockDriver::Now() const {
  return std::chrono::duration_cast<engine::Micros>(SteadyClock::now() - created_);
}

std::optional<Halt> WallClockDriver::RunSlice(RecordedLoop& loop, const Limits& limits) {
  const uint64_t budget = std::min(kMaxCallbacksWithoutWait, limits.max_callbacks);
  const auto step = [&, &hosted = loop.hosted()] {
    if (hosted.finished_callbacks() - finished_at_last_wait_ >= budget) {
      hosted.loop().Stop(engine::EndReason::kCallbackBudget,
                         absl::StrCat("the loop ran ", budget, " callbacks without waiting"));
    }
    return StepInRealTime(hosted, Now());
  };
  const std::optional<Halt> halt = loop.RunSlice(step).halt;
  if (halt && loop.is_alive()) finished_at_last_wait_ = loop.hosted().finished_callbacks();
  return halt;
}

std::optional<SteadyClock::time_point> WallClockDriver::NextSlice(RecordedLoop& loop,
                                                                  std::optional<Halt> halt) const {
  if (!halt) return SteadyClock::now();
  if (halt == Halt::kEnded || halt == Halt::kNeedsClient) return std::nullopt;
  const std::optional<engine::Micros> time = WakeUpTime(loop.hosted(), Now());
  return time ? std::optional(created_ + *time) : std::nullopt;
}

}  // namespace tickwise::service
