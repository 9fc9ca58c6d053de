// A hosted loop whose callbacks print 1, 2, 3 and so on, if all is well. Its methods schedule some,
// and check that their events came exactly once and in order. Each of the soak's client threads has
// its own.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "clients/cpp/client.h"
#include "tests/soak/event_order.h"

namespace tickwise::tests {

class TrackedLoop {
 public:
  // Replaces the loop, if there is one.
  absl::Status Renew(const Client& client);

  absl::Status Advance(const Client& client);
  // Every call is sent twice, and the first Advance is cancelled part of the way.
  absl::Status AdvanceWithRetries(const Client& client);
  // `kill_a_client` attaches a client that dies inside the first callback.
  absl::Status AttachAfterDeath(const Client& client,
                                const std::function<void(const std::string&)>& kill_a_client);
  // Watches all of the loop's events again, as a second reader, and cancels the watch. Requires
  // that there are some.
  absl::Status Rewatch(const Client& client) const;

  uint64_t events() const { return order_.events(); }

 private:
  v1::ScheduleRequest NextBatch(bool for_client);
  absl::Status Verify(const absl::StatusOr<v1::AdvanceResponse>& advanced);

  std::string id_;
  uint64_t scheduled_ = 0;
  EventOrder order_;
};

}  // namespace tickwise::tests
