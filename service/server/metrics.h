// Serves /metrics for Prometheus, on threads of its own. The server gives it the gauges, and
// CallGate counts each call. No label holds anything that a client chose. Thread-safe.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tickwise::service {

class Metrics {
 public:
  // Read at each scrape.
  struct Gauge {
    std::string name;
    std::string help;
    std::function<double()> read;
  };

  // `address` is "HOST:PORT".
  static absl::StatusOr<std::unique_ptr<Metrics>> Serve(const std::string& address,
                                                        std::vector<Gauge> gauges);
  virtual ~Metrics() = default;

  virtual int port() const = 0;
  virtual void CountCall(std::string_view method, absl::StatusCode code, double seconds) = 0;
};

}  // namespace tickwise::service
