// The tokens and certificates that a server's options name, read and checked together, so that a
// reload takes all of them or none. The server reads them at its start and at each reload, and from
// then on they are plain data for any thread.
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "service/server.h"
#include "service/server/tokens.h"

namespace tickwise::service {

struct Secrets {
  // PEM text.
  struct Tls {
    std::string certificate_chain;
    std::string key;
    // If not empty, each client needs a certificate from it.
    std::string client_authorities;
  };

  // `earlier` is null at the start. An error names the file, and holds nothing from it.
  static absl::StatusOr<Secrets> Read(const ServerOptions& options, const Secrets* earlier);

  std::optional<Tokens> tokens;
  std::optional<Tokens> metrics_tokens;
  std::optional<Tls> tls;
};

}  // namespace tickwise::service
