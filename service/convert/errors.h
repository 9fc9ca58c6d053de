// Builds the service's refusals, so that each names the request's field or the server's flag in the
// same way. All parts of the service call these, from any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace tickwise::service {

// The payloads of a status that become the metadata of its ErrorInfo.
inline constexpr std::string_view kFieldPayload = "field";
inline constexpr std::string_view kLimitPayload = "limit";

// INVALID_ARGUMENT, as "main[2].set_timeout.callback: <problem>".
absl::Status InvalidField(std::string_view field, std::string_view problem);

// RESOURCE_EXHAUSTED, as "<problem> (the server's --max-loops is 100)".
absl::Status OverLimit(std::string_view flag, uint64_t limit, std::string_view problem);

// The budget that a request asks for, where 0 means `usual`. Refuses one above the server's limit.
absl::Status ReadBudget(std::string_view field, uint64_t asked, uint64_t usual,
                        std::string_view flag, uint64_t limit, uint64_t& budget);

// A client's text in a message: quoted, escaped and short.
std::string Quote(std::string_view text);

}  // namespace tickwise::service
