// Asks a runtime which of all the cases' needs it lacks, so that those cases can be skipped with
// the missing name. The main thread probes before any case runs; the runner's threads then read.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "conformance/needs/needs.h"

namespace tickwise::conformance {

class Lacks {
 public:
  // Runs one script with `command`, a line of shell, and one ES module if any need is a module's.
  static absl::StatusOr<Lacks> Probe(std::string_view command, const Needs& needs);

  bool empty() const { return in_scripts_.empty() && in_modules_.empty(); }
  // Each as the shortest name that is missing: `process` for `process.nextTick`.
  std::set<std::string> MissingFor(const Needs& needs) const;

 private:
  // The missing name, by need.
  using Answers = std::map<std::string, std::string>;

  Answers in_scripts_;
  Answers in_modules_;
};

}  // namespace tickwise::conformance
