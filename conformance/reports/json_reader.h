// Reads back what `conform --json` printed, for `--merge` and `--baseline`. The command calls it on
// the main thread.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "conformance/runner/report.h"

namespace tickwise::conformance {

// Errors name the file.
absl::StatusOr<Report> ReadJsonReport(const std::string& path);

}  // namespace tickwise::conformance
