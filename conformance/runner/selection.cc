#include "conformance/runner/selection.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "base/status_macros.h"

namespace tickwise::conformance {
namespace {

bool NameMatches(const std::string& name, const std::string& pattern) {
  if (pattern.find_first_of("*?") == std::string::npos) return absl::StrContains(name, pattern);
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

absl::StatusOr<Shard> ParseShard(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  int number = 0;
  int count = 0;
  if (!absl::SimpleAtoi(parts.first, &number) || !absl::SimpleAtoi(parts.second, &count) ||
      number < 1 || number > count) {
    return absl::InvalidArgumentError(
        absl::StrCat("--shard takes I/N with I from 1 to N, such as 2/4, not `", text, "`"));
  }
  return Shard{number - 1, count};
}

absl::StatusOr<Shard> ShardFromEnvironment() {
  const char* count = std::getenv("TEST_TOTAL_SHARDS");
  const char* index = std::getenv("TEST_SHARD_INDEX");
  Shard shard;
  if (count == nullptr) return shard;
  if (index == nullptr || !absl::SimpleAtoi(index, &shard.index) ||
      !absl::SimpleAtoi(count, &shard.count) || shard.index < 0 || shard.index >= shard.count) {
    return absl::InvalidArgumentError("TEST_SHARD_INDEX must be from 0 to TEST_TOTAL_SHARDS - 1");
  }
  if (const char* status_file = std::getenv("TEST_SHARD_STATUS_FILE")) {
    RETURN_IF_ERROR(base::WriteFile(status_file, ""));
  }
  return shard;
}

absl::StatusOr<std::vector<Case>> FilterCases(std::vector<Case> cases,
                                              const std::vector<std::string>& patterns) {
  if (patterns.empty()) return cases;
  std::erase_if(cases, [&](const Case& entry) {
    return std::ranges::none_of(
        patterns, [&](const std::string& pattern) { return NameMatches(entry.name(), pattern); });
  });
  if (!cases.empty()) return cases;
  return absl::InvalidArgumentError(absl::StrCat(
      "no case matches `", absl::StrJoin(patterns, "` or `"), "`; --list shows the names"));
}

std::vector<Case> TakeShard(std::vector<Case> cases, Shard shard) {
  std::map<std::string, int> shard_of;
  for (const Case& entry : cases) shard_of[entry.name()] = 0;
  int rank = 0;
  for (auto& [name, index] : shard_of) index = rank++ % shard.count;
  std::erase_if(cases, [&](const Case& entry) { return shard_of[entry.name()] != shard.index; });
  return cases;
}

}  // namespace tickwise::conformance
