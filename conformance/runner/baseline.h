// Compares a report with an earlier one, so that only what changed is shown and only what broke
// fails. `conform --baseline` calls it on the main thread.
#pragma once

#include "absl/status/status.h"
#include "conformance/runner/report.h"

namespace tickwise::conformance {

// Sets each result's `change`, and excuses those that went wrong before too. A testee is compared
// with its namesake, or else with the only other version of it, or else with the only testee.
// Fails if no testee has a counterpart.
absl::Status CompareWithBaseline(const Report& baseline, Report& report);

}  // namespace tickwise::conformance
