// Converts a call's status into what travels in its trailers. CallGate calls it, on any thread.
#pragma once

#include "absl/status/status.h"
#include "grpcpp/support/status.h"

namespace tickwise::service {

// With an ErrorInfo. Long text is cut, so that the trailers stay under 4 KiB: a proxy takes more
// than its buffer holds for a broken server, and stops using it.
grpc::Status ToWireStatus(const absl::Status& status);

}  // namespace tickwise::service
