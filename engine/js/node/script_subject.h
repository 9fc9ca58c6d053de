// Makes a Subject of a Node script, so that it can be run, explored and checked. The service calls
// this in a worker process, for each request that holds a script.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "engine/js/source/script.h"
#include "engine/loop/subject.h"
#include "engine/node/profile.h"

namespace tickwise::engine {

// Fails with INVALID_ARGUMENT if the entry is not among the files. A syntax error in the entry ends
// a run with EndReason::kInvalidSource, and something that we do not model with kUnsupported.
// `profile` must outlive the result, which one thread at a time may use.
absl::StatusOr<std::unique_ptr<Subject>> MakeScriptSubject(Script script,
                                                           const NodeProfile& profile);

}  // namespace tickwise::engine
