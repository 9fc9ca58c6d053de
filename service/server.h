// Starts and stops a Tickwise server: LoopService and OrderService, with health checks and
// reflection. `tickwise serve` runs one, and the other commands and the tests start one in their
// own process. It runs its own threads, and its methods are thread-safe.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/limits.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace tickwise::service {

struct ServerOptions {
  // Each "host:port" or "unix:PATH"; port 0 picks a free one. With none, the server can only be
  // reached in process.
  std::vector<std::string> listen;
  Limits limits;

  // PEM files. The first two turn on TLS; the third also requires a client certificate from it.
  std::string tls_certificate_file;
  std::string tls_key_file;
  std::string tls_client_ca_file;
  // If given, each call needs one of its bearer tokens. See Tokens::Parse.
  std::string token_file;
  // Permits an address beyond loopback with neither tokens nor client certificates.
  bool allow_unauthenticated = false;

  // "host:port" for Prometheus's /metrics, which is plain HTTP; empty for none.
  std::string metrics_listen;

  // Makes the first script start sooner. Only for a process that has one thread so far, and whose
  // own user sends the scripts: that worker is a copy of the process, environment included.
  bool fork_first_worker = false;
};

class Server {
 public:
  // Fails with a message for people, such as when a port is in use.
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options = {});

  // Shuts down with no grace.
  virtual ~Server() = default;

  // ServerOptions::listen, with the ports that were picked.
  virtual const std::vector<std::string>& addresses() const = 0;

  // The same for ServerOptions::metrics_listen.
  virtual const std::string& metrics_address() const = 0;

  // For `Client(server.InProcessChannel())`.
  virtual std::shared_ptr<grpc::Channel> InProcessChannel() = 0;

  // Reports NOT_SERVING, lets calls finish for up to `grace`, and cancels the rest.
  virtual void Shutdown(absl::Duration grace) = 0;
};

}  // namespace tickwise::service

// The names by which programs embed a server.
namespace tickwise {
using service::Limits;
using service::Server;
using service::ServerOptions;
}  // namespace tickwise
