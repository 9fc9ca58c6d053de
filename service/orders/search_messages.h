// Converts between the API and the engine for a search: its limits, its orders and its result. The
// handlers of every call that searches use these, from any thread.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/explore/explore.h"
#include "service/limits.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::service {

// All but the time limit, which is CallTimer's.
absl::StatusOr<engine::SearchOptions> ReadSearchOptions(const v1::SearchLimits& asked,
                                                        const Limits& limits);

uint32_t WholeMilliseconds(engine::Millis time);
void CopyText(const std::vector<std::string>& from,
              google::protobuf::RepeatedPtrField<std::string>& to);
void Write(const engine::Order& order, v1::Order& message);
void Write(const engine::Exploration& exploration, v1::Exploration& message);
void Write(const engine::SearchProgress& progress, v1::SearchProgress& message);

}  // namespace tickwise::service
