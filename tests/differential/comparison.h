// Compares the model with a real Node on one program: Node must print no order that the model
// lacks, and must print each of the model's on replay. The differential tool calls it, and it
// blocks the calling thread while Node runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cpp/client.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::tests {

struct ComparisonOptions {
  std::string profile;
  std::string node;
  // Runs of Node on an erratic clock, with seeds that count up from the first.
  uint64_t samples = 0;
  uint64_t first_seed = 0;
  bool replay = false;
};

// The model against one real Node, summed over programs.
struct Tally {
  uint64_t programs = 0;
  uint64_t incomplete_searches = 0;

  // Soundness: distinct orders that Node printed, and those among them that the model does not
  // allow. One is undecided where the model itself says that it does not know.
  uint64_t sampled = 0;
  uint64_t missing = 0;
  uint64_t undecided = 0;

  // Tightness: orders that the model lists, and those among them that Node printed on replay.
  uint64_t listed = 0;
  uint64_t replayed = 0;
  // Replayed with exactly the witness's clock readings and polls.
  uint64_t replayed_exactly = 0;
};

// Adds one program to `tally`. Returns a report on each disagreement, with the script last.
absl::StatusOr<std::vector<std::string>> CompareWithNode(const Client& client,
                                                         const v1::Program& program,
                                                         const ComparisonOptions& options,
                                                         Tally& tally);

}  // namespace tickwise::tests
