// Makes a temporary folder from which a library can be preloaded, whatever TMPDIR is. Replay and
// the clock call it, on any thread.
#pragma once

#include "absl/status/statusor.h"
#include "base/scratch_folder.h"

namespace tickwise::runtimes {

absl::StatusOr<base::ScratchFolder> MakePreloadFolder();

}  // namespace tickwise::runtimes
