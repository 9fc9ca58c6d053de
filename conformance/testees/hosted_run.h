// Runs a program through LoopService's scheduling calls, so that a table's cases test those too.
// ServiceTestee calls it on the runner's threads.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/client.h"
#include "tickwise/v1/loop_service.pb.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::conformance {

// Runs a program as a remote client would: makes a loop, sends each operation of the main script
// by its own RPC (by Schedule if it has none), advances to the end, and deletes the loop.
absl::StatusOr<v1::AdvanceResponse> RunOnHostedLoop(const Client& client,
                                                    const std::string& profile,
                                                    const v1::Program& program);

}  // namespace tickwise::conformance
