// Asks a Tickwise service about a case on one profile, and judges whether an order is allowed. The
// testees call it on the runner's threads. Thread-safe.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "clients/cpp/client.h"
#include "conformance/table/table.h"
#include "conformance/testees/mismatch.h"
#include "conformance/testees/testee.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::conformance {

class Model {
 public:
  Model(Client client, std::string profile)
      : client_(std::move(client)), profile_(std::move(profile)) {}

  const Client& client() const { return client_; }
  const std::string& profile() const { return profile_; }

  // The service knows no profile for the standards, so its default stands in.
  std::string service_profile() const { return profile_ == kStandardProfile ? "" : profile_; }

  // With events.
  absl::StatusOr<v1::RunResponse> Run(const Case& entry) const;
  absl::StatusOr<v1::ExploreResponse> Explore(const Case& entry, uint64_t max_orders) const;
  absl::StatusOr<v1::CheckResponse> Check(const Case& entry, const Order& order) const;

  // A listed order passes. Any other fails, unless the list is partial: then Check decides, and
  // where it cannot, the case is skipped unless the list was sampled.
  Finding Judge(const Case& entry, const Expectation& expectation, const Sighting& sighting) const;

 private:
  template <typename Request>
  Request RequestFor(const Case& entry) const;

  Client client_;
  std::string profile_;
};

// What is not implemented is a skip, and any other failed call an error.
Finding FindingOf(const absl::Status& status, const std::string& call);

}  // namespace tickwise::conformance
