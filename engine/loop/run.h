// Runs a subject once: on the default schedule, on a seeded one, or as a witness prescribes. The
// service calls this for the Run RPC, and the whole run happens on the calling thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

struct RunOptions {
  // At most one of these. With neither, the run is the deterministic one.
  std::optional<uint64_t> seed;
  std::optional<std::string> witness;
  RunLimits limits;
};

// One run of a subject. Fails with INVALID_ARGUMENT if the witness is malformed, is for another
// subject or profile (both before any output), or turns out not to fit the run.
absl::StatusOr<RunResult> RunOnce(Subject& subject, const RunOptions& options, Observer& observer);

}  // namespace tickwise::engine
