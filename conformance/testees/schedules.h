// Runs a case that the service does not model on a real Node, under one schedule after another: the
// delays that `hunt` would try, on its virtual clock. One of the runner's threads owns each.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "conformance/testees/runtime.h"
#include "conformance/testees/staged_case.h"
#include "runtimes/hunt/explorer.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::conformance {

class Schedules {
 public:
  // Both outlive this object.
  Schedules(const Runtime& node, const StagedCase& staged) : node_(node), staged_(staged) {}
  Schedules(const Schedules&) = delete;

  // The first has no delay, and the rest are the same each time. Fails as Runtime::Run does. Where
  // nothing can be delayed, as in a browser or before Node 18, it is a plain run.
  absl::StatusOr<RuntimeRun> Next();

 private:
  absl::StatusOr<hunt::RunRecord> RunOnClock(hunt::RunRequest request) const;

  const Runtime& node_;
  const StagedCase& staged_;
  std::optional<hunt::RunRecord> survey_;
  // Points into the survey.
  std::optional<hunt::Explorer> plan_;
};

}  // namespace tickwise::conformance
