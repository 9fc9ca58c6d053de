// What a server tells Prometheus. The server gives it the values to read at each scrape, CallGate
// counts each call, and MetricsEndpoint serves the text. No label holds anything that a client
// chose: identities come from the operator's tokens or authority. Thread-safe.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "service/server/call_record.h"

namespace tickwise::service {

class Metrics {
 public:
  // A name that ends in _total is a counter, and any other a gauge.
  struct Reading {
    std::string name;
    std::string help;
    std::function<double()> read;
    std::map<std::string, std::string> labels = {};
  };
  struct GaugeByIdentity {
    std::string name;
    std::string help;
    std::function<std::map<std::string, uint64_t>()> read;
  };

  static std::unique_ptr<Metrics> Make(std::vector<Reading> readings,
                                       std::vector<GaugeByIdentity> by_identity);
  virtual ~Metrics() = default;

  virtual void CountCall(const CallRecord& call, absl::StatusCode code, double seconds) = 0;
  // In Prometheus's text format.
  virtual std::string Scrape() const = 0;
};

}  // namespace tickwise::service
