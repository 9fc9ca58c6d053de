// What a connection takes from the environment, and what its failures are likely to mean.
// Client::Connect and the command line call these, on any thread.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "clients/cpp/client.h"

namespace tickwise {

// TICKWISE_SERVER, or empty.
std::string AddressInEnvironment();

// Fills in the address, the token and TLS from TICKWISE_*, each only if `options` say nothing of
// it. A private server needs neither of the last two.
absl::StatusOr<ConnectionOptions> WithEnvironment(ConnectionOptions options);

bool UsesTls(const ConnectionOptions& options);

// gRPC would send even these addresses to the proxy that http_proxy names.
bool IsLoopbackAddress(std::string_view address);

// Words to append to one of gRPC's own messages that hides its cause. Empty for any other.
std::string_view LikelyCause(std::string_view message, bool uses_tls);

}  // namespace tickwise
