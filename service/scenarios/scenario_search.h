// The work of ExploreLoop, without gRPC. LoopService calls it on the call's own thread, which it
// holds until the search is over.
#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "service/loops/loop_memory.h"
#include "service/orders/order_runner.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

// The stream to the client. Both block, and must not do so for ever.
struct ScenarioStream {
  Sink<v1::ExploreLoopResponse> send;
  std::function<absl::StatusOr<v1::ExploreLoopRequest>()> receive;
};

absl::Status ExploreScenario(const ScenarioStream& stream, const OrderCall& call,
                             LoopMemory& memory);

}  // namespace tickwise::service
