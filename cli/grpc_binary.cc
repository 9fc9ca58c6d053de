#include <memory>
#include <utility>

#include "base/status_macros.h"
#include "cli/binary.h"
#include "service/server.h"

namespace tickwise::cli {

absl::Status HandOverIfGrpcIsNeeded(int /*argc*/, char** /*argv*/) { return absl::OkStatus(); }

absl::StatusOr<Connection> StartLocalService(bool expects_script) {
  ASSIGN_OR_RETURN(std::unique_ptr<service::Server> server,
                   service::Server::Start(
                       {.limits = service::kLocalLimits, .fork_first_worker = expects_script}));
  Client client(server->InProcessChannel());
  return Connection{std::move(server), std::move(client)};
}

absl::StatusOr<Client> ConnectToServer(const ConnectionOptions& options) {
  return Client::Connect(options);
}

}  // namespace tickwise::cli
