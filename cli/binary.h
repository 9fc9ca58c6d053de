// What differs between the two binaries that are linked from this folder. Loading gRPC takes longer
// than most local commands, so `tickwise` has none (plain_binary.cc), and becomes `grpc/tickwise`
// (grpc_binary.cc) when it needs it. main() and ConnectionFlags call these, on the main thread.
#pragma once

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/connection.h"

namespace tickwise::cli {

// Returns only if this binary can serve these arguments, or the other cannot be started.
absl::Status HandOverIfGrpcIsNeeded(int argc, char** argv);

// See ConnectionFlags::Connect. Without gRPC, the service has no hosted loops.
absl::StatusOr<Connection> StartLocalService(bool expects_script);

absl::StatusOr<Client> ConnectToServer(const ConnectionOptions& options);

}  // namespace tickwise::cli
