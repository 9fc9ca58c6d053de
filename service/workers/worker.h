// The server's handle on one worker process, which ends with this object or with the server.
// WorkerPool starts it and lends it to one call at a time, and only that call's thread uses it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/process_memory.h"
#include "service/workers/descriptor.h"
#include "service/workers/message_socket.h"

namespace tickwise::service {

class Worker {
 public:
  enum class Origin : uint8_t {
    // This binary, started anew.
    kSpawned,
    // A copy of this process, which saves loading the libraries again. The copy holds all that the
    // process has read. Requires that the process has one thread.
    kForked,
  };

  static absl::StatusOr<std::unique_ptr<Worker>> Start(Origin origin, uint64_t memory_bytes);
  // Returns once the process is confined, which comes before its first call. Fails with CANCELLED
  // if `keep_waiting` ends first. With `allow_unconfined`, a machine without seccomp will do.
  absl::Status AwaitReady(bool allow_unconfined, MessageSocket::KeepWaiting keep_waiting);

  ~Worker() { Kill(); }

  // False if it died while it waited for a call.
  bool IsUsable() const;

  pid_t pid() const { return pid_; }
  MessageSocket& socket() { return socket_; }
  uint64_t memory_bytes() const { return memory_bytes_; }
  uint64_t ResidentBytes() const { return memory_.ResidentBytes(); }

  // Has the kernel end the process after about this much more CPU time. That holds even while the
  // thread that should watch it waits for a slow client.
  void AllowCpu(absl::Duration time) const;
  // Asks the process to send what it has and exit.
  void SayTimeIsUp() const;
  // Ends the process if it still runs, and returns its wait status.
  int Kill();

 private:
  Worker(pid_t pid, Descriptor socket, Descriptor lifeline, uint64_t memory_bytes);

  const pid_t pid_;
  MessageSocket socket_;
  const Descriptor lifeline_;
  const uint64_t memory_bytes_;
  const base::ProcessMemory memory_;
  bool ready_ = false;
  std::optional<int> wait_status_;
};

}  // namespace tickwise::service
