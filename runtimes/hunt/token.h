// A token is a set of delays as one word, which `hunt` prints and `exec` takes. Any thread may
// call these. Version 1 is
//
//     th1[.POINT-MS...].CHECK
//
// where POINT is a PointId, and CHECK is two letters that show a token was copied wrongly.

#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "runtimes/hunt/point.h"

namespace tickwise::hunt {

// The most that one delay can be: an hour.
inline constexpr int kMaxDelayMs = 3'600'000;

std::string FormatToken(const Delays& delays);

// Ignores the spaces, quotes and full stop that come along when a token is copied from a text.
absl::StatusOr<Delays> ParseToken(std::string_view token);

}  // namespace tickwise::hunt
