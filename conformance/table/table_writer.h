// Writes cases as a table, for `conform --record`. It keeps no state, so any thread may call it.
#pragma once

#include <string>
#include <vector>

#include "conformance/table/table.h"

namespace tickwise::conformance {

// The YAML that ParseTable reads back as `cases`, which share one topic and hold only UTF-8.
// Neighbours in `profiles` that expect the same become a range, which is left open if it ends with
// the newest Node.
std::string FormatTable(const std::vector<Case>& cases, const std::vector<std::string>& profiles);

}  // namespace tickwise::conformance
