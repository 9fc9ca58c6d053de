// Starts and stops a Tickwise server: LoopService and OrderService, with health checks and
// reflection. `tickwise serve` runs one, and the other commands and the tests start one in their
// own process. It runs its own threads, and its methods are thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/limits.h"
#include "service/quotas.h"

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

  Quotas quotas = {};
  // How many long scripts and programs compute at once; 0 for one on each core.
  uint64_t cores = 0;
  // Runs scripts even where seccomp cannot confine them.
  bool allow_unconfined = false;

  // If given, /metrics needs one of its bearer tokens.
  std::string metrics_token_file = "";
  // For the metric tickwise_build_info.
  std::string version = "";
  std::string commit = "";
  // The file that gets a line of JSON for each call; "-" for standard output, empty for none.
  std::string access_log = "";

  // A quiet connection is pinged after the first, and dropped after the second without an answer.
  uint64_t keepalive_ms = 60'000;
  uint64_t keepalive_timeout_ms = 20'000;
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

  // Reads the tokens and certificates again, and reopens the access log. Loops and connections
  // stay, but an open call whose token is gone is ended. If a file is bad, all stay as they were.
  virtual absl::Status Reload() = 0;

  // Reports NOT_SERVING, lets calls finish for up to `grace`, and ends the rest with UNAVAILABLE.
  virtual void Shutdown(absl::Duration grace) = 0;
};

}  // namespace tickwise::service

// The names by which programs embed a server.
namespace tickwise {
using service::Limits;
using service::Quotas;
using service::Server;
using service::ServerOptions;
}  // namespace tickwise
