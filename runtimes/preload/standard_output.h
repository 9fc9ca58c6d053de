// Decides how Node's writes to standard output end: whole and at once, however slow the reader,
// except where the witness has the pipe fill up. hooks.cc calls it, on the loop's thread only.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string_view>

#include "runtimes/preload/operations.h"
#include "runtimes/preload/plan.h"

namespace tickwise::preload {

class StandardOutput {
 public:
  // `operations` must outlive it.
  StandardOutput(const Plan& plan, Operations& operations)
      : operations_(operations), room_(plan.pipe_room), waits_(plan.pipe_waits_for_reader != 0) {}

  // As write(2) on a pipe that does not block.
  ssize_t Write(std::string_view bytes);

 private:
  Operations& operations_;
  // Bytes until the pipe is full. Negative if it never will be, or has been.
  int64_t room_;
  const bool waits_;
};

}  // namespace tickwise::preload
