// The main function of a worker process, which has one thread. It is entered from a fork of the
// server, or from main() of a binary that was started under the worker's name.
#pragma once

#include <cstdint>

namespace tickwise::service {

// Confines this process and serves calls. Requires the descriptors that protocol.h names.
[[noreturn]] void WorkerMain(uint64_t memory_bytes);

}  // namespace tickwise::service
