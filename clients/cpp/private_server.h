// Runs `tickwise serve` from PATH, on a socket that only this user can reach. Client::Connect
// starts one when it is given no address. It stops when this object is destroyed, on whichever
// thread, or when this process dies.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace tickwise {

class PrivateServer {
 public:
  static absl::StatusOr<std::shared_ptr<PrivateServer>> Start();

  PrivateServer() = default;
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  std::string address() const { return "unix:" + folder_ + "/socket"; }

 private:
  absl::Status Spawn();
  absl::Status AwaitListening() const;

  std::string folder_;
  pid_t pid_ = 0;
  // The other end is the server's standard input and standard error.
  int line_ = -1;
};

}  // namespace tickwise
