// Writes the timeline page, for `tickwise view` and `tickwise prove`, which call it on the main
// thread. cli/view/page/types.d.ts describes the JSON that the page holds.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/timeline_runs.h"
#include "clients/cpp/files/subject_file.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

struct Timeline {
  absl::Status WritePage(const std::string& path) const;

  std::string name;
  const files::SubjectMessage& subject;
  // What names the subject on a command line; empty if nothing does.
  std::vector<std::string> input_words;
  v1::SearchLimits limits;
  const std::vector<TimelineSide>& sides;
};

}  // namespace tickwise::cli
