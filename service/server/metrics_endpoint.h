// Serves /metrics over plain HTTP, on threads of its own, until it is destroyed. The server starts
// it. This keeps cpp-httplib, which is slow to compile, out of the other files.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/server/listen_address.h"

namespace tickwise::service {

class MetricsEndpoint {
 public:
  // Both functions are called on the endpoint's threads.
  static absl::StatusOr<std::unique_ptr<MetricsEndpoint>> Serve(
      const ListenAddress& address, std::function<bool(std::string_view authorization)> permits,
      std::function<std::string()> scrape);
  virtual ~MetricsEndpoint() = default;

  virtual int port() const = 0;
};

}  // namespace tickwise::service
