// Gathers the runs that a timeline page shows, for `tickwise view` and `tickwise prove`, which call
// it on the main thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cpp/client.h"
#include "clients/cpp/files/subject_file.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

struct TracedOrder {
  v1::Order order;
  // False for a run that no search found, which has no stall or reason.
  bool explored = true;
  // The test that a proof found to fail in it.
  std::string test;
  // Absent once the page is full.
  std::optional<v1::RunResponse> run;
};

// One profile's part of a page.
struct TimelineSide {
  enum class Kind : uint8_t {
    kSearch,
    // The usual run, and runs in which a test or the script fails.
    kFailures,
    // What a hosted loop ran.
    kHistory,
  };

  Kind kind = Kind::kSearch;
  std::string profile;
  // Only for kSearch.
  v1::Exploration search;
  std::vector<TracedOrder> orders;
  // Indexes of orders that have a run: the one that `tickwise run` takes, and the one to open on.
  size_t usual = 0;
  size_t opening = 0;
};

// The same lines and exit code.
bool HaveSameOutcome(const v1::Order& a, const v1::Order& b);

// The usual run of a subject, within a page's limits. A `max_callbacks` of 0 means the default.
v1::RunRequest PageRunRequest(const files::SubjectMessage& subject, const std::string& profile,
                              uint64_t max_callbacks, double time_limit_ms);

// Lists the orders of a subject and traces each. It opens on `witness`, if there is one.
absl::StatusOr<TimelineSide> GatherOrders(const Client& client, v1::RunRequest usual,
                                          const v1::ExploreRequest& search,
                                          const std::optional<std::string>& witness);

// Traces the counterexamples of a proof, and opens on the first.
absl::StatusOr<TimelineSide> GatherFailures(const Client& client, v1::RunRequest usual,
                                            const v1::ProveRequest& request,
                                            const v1::ProveResponse& proof);

// Replays an exported loop. Its program says only what the callbacks did in this order, so others
// are not searched.
absl::StatusOr<TimelineSide> GatherHistory(const Client& client,
                                           const v1::ExportLoopResponse& loop);

}  // namespace tickwise::cli
