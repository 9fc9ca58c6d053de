// Makes random operations and programs for the service's equivalence tests and for the fuzzer. It
// keeps no state, so any thread may call it.
#pragma once

#include <cstdint>
#include <functional>

#include "tickwise/v1/program.pb.h"

namespace tickwise::service {

// Gives a number below its argument, from a generator or from a fuzzer's input.
using Pick = std::function<uint32_t(uint32_t)>;

// Any operation on the callbacks "c0" to "c3" and the handles "h0" to "h2", but no refresh, which
// not every profile has, unless `with_refresh`.
v1::Operation RandomOperation(const Pick& pick, bool with_refresh);

// A valid program with those callbacks and handles. It need not end.
v1::Program RandomProgram(const Pick& pick, bool with_refresh);

}  // namespace tickwise::service
