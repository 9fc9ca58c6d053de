// Writes JUnit XML in the Windy Road schema, which Bazel and CI servers read. The commands that
// report on tests call it, on any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace tickwise::base {

// Every string may hold any bytes.
struct JunitCase {
  std::string name;
  std::string class_name;
  absl::Duration time;
  // "failure", "error", "skipped", or empty for a pass.
  std::string_view outcome;
  std::string message;
  // Only of a failure or an error. The details may have several lines.
  std::string type;
  std::string details;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
  std::string notes;
};

std::string JunitXml(const std::vector<JunitSuite>& suites);

}  // namespace tickwise::base
