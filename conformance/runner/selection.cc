#include "conformance/runner/selection.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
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

bool MatchesAny(const Case& entry, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [name = entry.name()](const std::string& pattern) {
    return IsWildcard(pattern) ? MatchesWildcard(name, pattern) : absl::StrContains(name, pattern);
  });
}

absl::Status NoCaseMatches(const std::vector<std::string>& patterns) {
  return absl::InvalidArgumentError(absl::StrCat(
      "no case matches `", absl::StrJoin(patterns, "` or `"), "`; --list shows the names"));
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

bool IsWildcard(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

bool MatchesWildcard(const std::string& name, const std::string& pattern) {
  return IsWildcard(pattern) && fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

absl::StatusOr<std::vector<Case>> FilterCases(std::vector<Case> cases,
                                              const std::vector<std::string>& filters,
                                              const std::vector<std::string>& exclusions) {
  for (const std::string& exclusion : exclusions) {
    const auto matches = [&](const Case& entry) { return MatchesAny(entry, {exclusion}); };
    if (std::ranges::none_of(cases, matches)) return NoCaseMatches({exclusion});
  }
  if (!filters.empty()) {
    std::erase_if(cases, [&](const Case& entry) { return !MatchesAny(entry, filters); });
    if (cases.empty()) return NoCaseMatches(filters);
  }
  std::erase_if(cases, [&](const Case& entry) { return MatchesAny(entry, exclusions); });
  if (cases.empty()) return absl::InvalidArgumentError("--exclude leaves no case");
  return cases;
}

std::string DigestOfNames(const std::vector<Case>& cases) {
  std::set<std::string> names;
  for (const Case& entry : cases) names.insert(entry.name());
  // FNV-1a. Abseil's hash differs from process to process.
  uint64_t digest = 0xcbf29ce484222325;
  for (const char byte : absl::StrJoin(names, "\n")) {
    digest = (digest ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return absl::StrCat(absl::Hex(digest, absl::kZeroPad16));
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
