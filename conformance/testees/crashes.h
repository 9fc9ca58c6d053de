// Tells a runtime that died from one that ended as a case says. Both can print the same lines and
// exit with 1. RuntimeTestee calls it on the runner's threads.
#pragma once

#include <optional>
#include <string>

#include "conformance/table/table.h"
#include "conformance/testees/model.h"
#include "conformance/testees/runtime.h"
#include "conformance/testees/staged_case.h"

namespace tickwise::conformance {

// A clause, if the run's order is allowed but shows only that the runtime can die.
std::optional<std::string> SignOfCrash(const Case& entry, const Expectation& expectation,
                                       const CaseScript& script, const RuntimeRun& run,
                                       const Model& model);

}  // namespace tickwise::conformance
