// Judges whether a subject can print an output that somebody observed, by a search that follows
// only the runs that match it. The service calls this for the Check RPC; it works on the calling
// thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/explore/explore.h"

namespace tickwise::engine {

struct Observation {
  std::vector<std::string> lines;
  // Judged only if given.
  std::optional<int> exit_code;
};

struct Judgement {
  enum class Verdict : uint8_t { kPossible, kImpossible, kUnknown };

  Verdict verdict = Verdict::kUnknown;
  // For people, with every verdict.
  std::string reason;
  // If possible.
  Order order;
  // Otherwise: how many observed lines some run prints, and what such a run does next.
  size_t matched_lines = 0;
  std::vector<std::string> possible_next_lines;
  std::vector<int> possible_exit_codes;
  std::vector<std::string> warnings;
  uint64_t paths = 0;
};

// Fails as Explore does. With max_stall, an output that might need more is unknown.
absl::StatusOr<Judgement> Check(Subject& subject, const Observation& observed,
                                const SearchOptions& options);

}  // namespace tickwise::engine
