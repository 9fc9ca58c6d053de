// Gathers what the timeline page draws, for `tickwise view`, which calls it on the main thread.
// cli/view/page/types.d.ts describes the JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/json.h"
#include "clients/cpp/client.h"
#include "clients/cpp/files/subject_file.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

struct TracedOrder {
  v1::Order order;
  // False for an opening run that stands beside the search's orders.
  bool explored = true;
  // Absent once the page is full.
  std::optional<v1::RunResponse> run;
};

// One profile's part of a page.
struct TimelineSide {
  std::string profile;
  v1::Exploration search;
  std::vector<TracedOrder> orders;
  // The index of the order that the page opens on.
  int opening = 0;
  // Its one order is what a hosted loop ran, and nothing was searched.
  bool is_history = false;
};

// Runs `opening`, lists the orders of its subject and profile, and replays each for its trace.
absl::StatusOr<TimelineSide> GatherSide(const Client& client, v1::RunRequest opening,
                                        const v1::ExploreRequest& search);

// Replays an exported loop. Its program says only what the callbacks did in this order, so others
// are not searched.
absl::StatusOr<TimelineSide> GatherHistory(const Client& client,
                                           const v1::ExportLoopResponse& loop);

absl::StatusOr<base::JsonObject> TimelineJson(const std::string& name,
                                              const files::SubjectMessage& subject,
                                              const v1::SearchLimits& limits,
                                              const std::vector<TimelineSide>& sides);

}  // namespace tickwise::cli
