// Compares a real test runner's report with the results that a witness predicts. The report holds
// durations, so its lines cannot be compared as a script's are. `replay` calls this on the main
// thread.
#pragma once

#include <string>

#include "base/subprocess.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

// `actual` has printed TAP. Empty if the same tests passed, and the process failed if any did.
std::string FirstTestDifference(const v1::RunResponse& expected,
                                const base::SubprocessResult& actual);

}  // namespace tickwise::cli
