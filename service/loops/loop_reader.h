// Validates a CreateLoop request, and turns it into what a loop is made from. The registry calls
// it, from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "engine/hosted/batch.h"
#include "engine/node/profile.h"
#include "engine/world/witness.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

struct NewLoop {
  // Never null.
  const engine::NodeProfile* profile = nullptr;
  engine::Batch first;
  std::string main_callback;
  std::optional<uint64_t> seed;
  std::optional<engine::Witness> witness;
  bool on_wall_clock = false;
  bool include_queues = false;
};

absl::StatusOr<NewLoop> ReadNewLoop(const v1::CreateLoopRequest& request);

}  // namespace tickwise::service
