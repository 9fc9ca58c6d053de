// The files of one run: the library, the memory that its processes share, and the keeper's program.
// RunOnClock makes them before the command starts, on its own thread.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/scratch_folder.h"
#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

// All is removed with this object.
struct RunFiles {
  struct Unmap {
    void operator()(SharedClock* memory) const;
  };

  static absl::StatusOr<RunFiles> Create();

  base::ScratchFolder folder;
  // All zeros.
  std::unique_ptr<SharedClock, Unmap> clock;
};

// A path that only this process can run. Thread-safe.
const absl::StatusOr<std::string>& KeeperProgram();

}  // namespace tickwise::shared_clock
