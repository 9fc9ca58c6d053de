// What the server and a worker process agree on beside worker.proto: how the worker is started, its
// descriptors and exit codes, and how a status travels. Both sides use it, from any thread.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "service/workers/worker.pb.h"

namespace tickwise::service {

// A worker is this binary, started under this name with its memory limit as the only argument.
inline constexpr std::string_view kWorkerName = "tickwise-worker";

// A worker's end of the socket pair.
inline constexpr int kWorkerSocket = 0;
// The reading end of a pipe that is never written, and closes when the server is gone.
inline constexpr int kWorkerLifeline = 1;

// Why a worker exited in the middle of a call.
inline constexpr int kWorkerOutOfMemory = 70;
inline constexpr int kWorkerOutOfTime = 71;

workers::End ToEnd(const absl::Status& status);
absl::Status ToStatus(const workers::End& end);

}  // namespace tickwise::service
