// Joins the reports of shards, selections and testees into one. `conform --merge` calls it on
// the main thread.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/runner/report.h"

namespace tickwise::conformance {

struct ReportFile {
  std::string name;
  Report report;
};

// A shard that no file holds is a problem of the result. Fails if two files hold the same work.
absl::StatusOr<Report> Merge(std::vector<ReportFile> files);

}  // namespace tickwise::conformance
