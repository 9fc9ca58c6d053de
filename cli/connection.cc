#include "cli/connection.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/binary.h"
#include "clients/cpp/connection_settings.h"

namespace tickwise::cli {

void ConnectionFlags::AddParameters(std::vector<Parameter>& parameters) {
  options_.address = AddressInEnvironment();
  const std::vector<Parameter> flags = {
      {"--server ADDRESS", "Use the service at HOST:PORT or unix:PATH, not one in this process",
       &options_.address},
      {"--tls", "Connect with TLS and the system's authorities", &options_.tls},
      {"--tls-ca FILE", "Connect with TLS and this authority (PEM)", &options_.ca_file},
      {"--tls-cert FILE", "This client's certificate, for mutual TLS", &options_.certificate_file},
      {"--tls-key FILE", "That certificate's private key", &options_.key_file},
      {"--token-file FILE", "Send the bearer token that this file holds", &token_file_},
  };
  for (Parameter flag : flags) {
    flag.group = "CONNECTION";
    parameters.push_back(std::move(flag));
  }
}

bool ConnectionFlags::has_server_flag() const {
  return !options_.address.empty() && options_.address != AddressInEnvironment();
}

absl::StatusOr<Connection> ConnectionFlags::Connect(bool expects_script) const {
  if (options_.address.empty()) return StartLocalService(expects_script);
  ConnectionOptions options = options_;
  if (!token_file_.empty()) {
    ASSIGN_OR_RETURN(const std::string token, base::ReadTextFile(token_file_));
    options.token = absl::StripAsciiWhitespace(token);
    if (options.token.find_first_of(" \t") != std::string::npos) {
      return absl::InvalidArgumentError(
          token_file_ +
          " looks like a server's token file, with names or comments; a client's file holds its "
          "own token and nothing else");
    }
    if (base::SplitLines(options.token).size() != 1) {
      return absl::InvalidArgumentError(token_file_ + " must hold one token, on one line");
    }
  }
  ASSIGN_OR_RETURN(Client client, ConnectToServer(options));
  return Connection{nullptr, std::move(client)};
}

}  // namespace tickwise::cli
