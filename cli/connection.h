// Gives a command its client: of the server that --server or TICKWISE_SERVER names, or else of one
// that is started in this process. Commands call it on the main thread.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "clients/cpp/client.h"

namespace tickwise::cli {

struct Connection {
  // Keeps the gRPC server in this process running, if there is one.
  std::shared_ptr<void> local_server;
  Client client;
};

// --server and the flags that go with it.
class ConnectionFlags {
 public:
  void AddParameters(std::vector<Parameter>& parameters);

  // Without --server, starts the service in this process. `expects_script` saves time on the
  // first script, and requires that no thread has started.
  absl::StatusOr<Connection> Connect(bool expects_script = false) const;

  const std::string& address() const { return options_.address; }
  // False if the address is only the environment's.
  bool has_server_flag() const;

 private:
  ConnectionOptions options_;
  std::string token_file_;
};

}  // namespace tickwise::cli
