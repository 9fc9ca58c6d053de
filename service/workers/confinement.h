// Takes away a worker process's access to the machine, and ties its life to the server's. A worker
// calls these once, on its only thread, before it reads a script.
#pragma once

#include <cstdint>

#include "absl/status/status.h"

namespace tickwise::service {

// Has the kernel kill this process, whatever it is doing, when the other end of the pipe closes.
// PR_SET_PDEATHSIG would not do: it fires when the *thread* that started us ends.
absl::Status DieWhenClosed(int lifeline);

// From now on this process can compute, take `memory_bytes` more memory, talk on `socket` and write
// to standard error. Opening a file or a socket, starting a thread or a program, signalling another
// process and making memory executable all fail with EPERM. Needs no privilege. Requires that the
// process has one thread. Fails with UNIMPLEMENTED if only seccomp is lacking; the limit on memory
// then holds.
absl::Status Confine(int socket, uint64_t memory_bytes);

}  // namespace tickwise::service
