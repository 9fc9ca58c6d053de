// Records the orders that cases print, for `conform --record` to write as a table. The command
// calls it on the main thread, and it spreads the runs over the runner's threads.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/runner/lineup.h"
#include "conformance/runner/runner.h"
#include "conformance/table/table.h"

namespace tickwise::conformance {

// A case for each script or program file, named after it, and the cases of each table file. They
// get one topic: the tables', or "recorded".
absl::StatusOr<std::vector<Case>> LoadCasesToRecord(const std::vector<std::string>& paths,
                                                    const std::vector<std::string>& profiles);

// Replaces the orders of each recorder's profile, and returns notes for people. A case that names
// profiles is recorded only on those.
absl::StatusOr<std::vector<std::string>> RecordCases(std::vector<Case>& cases,
                                                     const std::vector<Contender>& recorders,
                                                     const RunnerOptions& options);

}  // namespace tickwise::conformance
