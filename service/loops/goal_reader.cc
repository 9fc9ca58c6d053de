#include "service/loops/goal_reader.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/convert/event_recorder.h"
#include "service/convert/program_reader.h"

namespace tickwise::service {
namespace {

v1::Stop MakeStop(v1::StopReason reason, std::string_view message) {
  v1::Stop stop;
  stop.set_reason(reason);
  stop.set_message(message);
  return stop;
}

}  // namespace

absl::StatusOr<engine::Goal> ReadGoal(std::string_view field, const v1::Goal& message,
                                      engine::Micros now, const Limits& limits) {
  engine::Goal goal{.finish = message.finish()};
  if (message.has_callbacks()) goal.callbacks = message.callbacks();
  if (message.has_time_ms()) {
    ASSIGN_OR_RETURN(const engine::Micros time,
                     ReadDuration(absl::StrCat(field, ".time_ms"), message.time_ms()));
    goal.time = time;
  } else if (message.has_duration_ms()) {
    const std::string name = absl::StrCat(field, ".duration_ms");
    ASSIGN_OR_RETURN(const engine::Micros duration, ReadDuration(name, message.duration_ms()));
    goal.time = now + duration;
    if (!ReadDuration(name, ToMilliseconds(*goal.time)).ok()) {
      return InvalidField(name, "would take the loop's time past 1e12 milliseconds");
    }
  }
  RETURN_IF_ERROR(ReadBudget(absl::StrCat(field, ".max_callbacks"), message.max_callbacks(),
                             goal.max_callbacks, "max-callbacks", limits.max_callbacks,
                             goal.max_callbacks));
  return goal;
}

v1::Stop DescribeHalt(engine::Halt halt, const engine::Goal& goal) {
  switch (halt) {
    case engine::Halt::kIdle:
      return MakeStop(v1::STOP_REASON_IDLE, "nothing is left to run");
    case engine::Halt::kGoalReached:
      return MakeStop(v1::STOP_REASON_GOAL_REACHED, "the goal was reached");
    case engine::Halt::kCallbackBudget:
      return MakeStop(
          v1::STOP_REASON_CALLBACK_BUDGET,
          absl::StrCat("the advance reached its budget of ", goal.max_callbacks, " callbacks"));
    case engine::Halt::kWaitingForIo:
      return MakeStop(v1::STOP_REASON_WAITING_FOR_IO, "the loop waits for CompleteIo");
    case engine::Halt::kNeedsClient:
      return MakeStop(v1::STOP_REASON_NEEDS_CLIENT, "a client callback is due; advance in Attach");
    case engine::Halt::kEnded:
      break;
  }
  return MakeStop(v1::STOP_REASON_ENDED, "the process has ended");
}

}  // namespace tickwise::service
