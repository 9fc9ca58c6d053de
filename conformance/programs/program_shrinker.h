// Makes a failing program smaller, so that a report shows only what matters. ShrinkingTestee and
// the differential tests call it, and it works on the calling thread.
#pragma once

#include "absl/functional/function_ref.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::conformance {

// Takes simplifying steps for as long as `still_fails` accepts one. A step drops an operation or
// its run limits, or replaces a scheduling call by the operations of its callback. A candidate may
// never end; the result is the last one that was accepted.
v1::Program ShrinkProgram(v1::Program program,
                          absl::FunctionRef<bool(const v1::Program&)> still_fails);

}  // namespace tickwise::conformance
