// The search behind Explore and Check: it runs a subject again and again, once for each way in
// which the world could answer, least stall first. It works on the calling thread.
// docs/exploring.md describes the method.
#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/explore/explore.h"

namespace tickwise::engine {

// Which orders a search is after.
class SearchGoal {
 public:
  virtual ~SearchGoal() = default;

  // Whether a run is still of interest if it prints this next, or ends here.
  virtual bool AcceptsLine(size_t index, std::string_view line) = 0;
  virtual bool AcceptsEnd(size_t line_count, int exit_code) = 0;
  // The runs so far may have printed what no real one can.
  virtual void ForgetRuns() {}
  // Gets each accepted order once, least stall first. Returns whether to go on.
  virtual bool OnOrder(const Order& order) = 0;
};

// The search behind Explore and Check. The result is of no use if the goal ended it.
absl::StatusOr<Exploration> Search(Subject& subject, const SearchOptions& options,
                                   SearchGoal& goal);

}  // namespace tickwise::engine
