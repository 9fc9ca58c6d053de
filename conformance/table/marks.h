// The rules for a case's `needs` and `standard`. The table reader and the recorder call these, on
// any thread.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "conformance/table/table.h"

namespace tickwise::conformance {

// Identifiers joined by dots, of which the first may be a module such as `node:fs/promises`.
bool IsNameOfNeed(std::string_view name);

// The orders that all of the case's profiles share. Fails if they differ or are partial.
absl::StatusOr<Expectation> PromisedOrders(const Case& entry);

}  // namespace tickwise::conformance
