// Picks the cases that one run of `tickwise conform` takes, by filters and by shard. The command
// calls it on the main thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/table/table.h"

namespace tickwise::conformance {

struct Shard {
  // From 0.
  int index = 0;
  int count = 1;
};

// "I/N", where I counts from 1.
absl::StatusOr<Shard> ParseShard(std::string_view text);

// Bazel's TEST_SHARD_INDEX and TEST_TOTAL_SHARDS, or the only shard. Touches
// TEST_SHARD_STATUS_FILE.
absl::StatusOr<Shard> ShardFromEnvironment();

// A pattern with * or ? must match the whole name, and any other a part of it. No patterns keep
// all. Fails if nothing is left.
absl::StatusOr<std::vector<Case>> FilterCases(std::vector<Case> cases,
                                              const std::vector<std::string>& patterns);

// Deals the cases out by sorted name, so that the order of the tables does not matter.
std::vector<Case> TakeShard(std::vector<Case> cases, Shard shard);

}  // namespace tickwise::conformance
