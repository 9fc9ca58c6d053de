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

// Whether it has * or ?, and if so whether it matches the whole name.
bool IsWildcard(std::string_view pattern);
bool MatchesWildcard(const std::string& name, const std::string& pattern);

// A pattern that is no wildcard matches a part of a name. No `filters` keep all. Fails if nothing
// is left, or if one of `exclusions` matches no case at all.
absl::StatusOr<std::vector<Case>> FilterCases(std::vector<Case> cases,
                                              const std::vector<std::string>& filters,
                                              const std::vector<std::string>& exclusions);

// The same for the same names, on every machine and in any order.
std::string DigestOfNames(const std::vector<Case>& cases);

// Deals the cases out by sorted name, so that the order of the tables does not matter.
std::vector<Case> TakeShard(std::vector<Case> cases, Shard shard);

}  // namespace tickwise::conformance
