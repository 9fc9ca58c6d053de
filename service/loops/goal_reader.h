// Converts between the API and the engine for an advance: the goal that a client gives, and the
// reason for which the advance stopped. LoopSession and the streams call these, from any thread.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "engine/hosted/advance.h"
#include "service/limits.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

// Validates the goal in a request's `field`, for a loop whose time is `now`.
absl::StatusOr<engine::Goal> ReadGoal(std::string_view field, const v1::Goal& message,
                                      engine::Micros now, const Limits& limits);

// The reason and the message with which an advance towards `goal` stops at `halt`.
v1::Stop DescribeHalt(engine::Halt halt, const engine::Goal& goal);

}  // namespace tickwise::service
