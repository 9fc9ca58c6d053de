// Turns the results of `tickwise conform` into its verdict, by the known-failing list and the
// baseline, and writes each report that the flags ask for. The command calls it on the main thread.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/conform_flags.h"
#include "conformance/runner/known_failing.h"
#include "conformance/runner/report.h"

namespace tickwise::cli {

class ConformOutput {
 public:
  // Reads the list and the baseline. `names` are of all the cases, and `flags` outlive the result.
  static absl::StatusOr<ConformOutput> Create(const ConformFlags& flags,
                                              const std::set<std::string>& names);

  // So that a path that cannot be written shows now, and not after the run.
  absl::Status CheckThePaths() const;

  // Returns the exit code.
  absl::StatusOr<int> Publish(conformance::Report report) const;

 private:
  explicit ConformOutput(const ConformFlags& flags) : flags_(flags) {}

  void Judge(conformance::Report& report) const;

  const ConformFlags& flags_;
  conformance::KnownFailing known_failing_;
  std::optional<conformance::Report> baseline_;
};

}  // namespace tickwise::cli
