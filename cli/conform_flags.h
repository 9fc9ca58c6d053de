// The flags of `tickwise conform`, and the checks between them. That command fills them in on the
// main thread, before any case runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/command.h"
#include "cli/connection.h"

namespace tickwise::cli {

struct ConformFlags {
  CommandSyntax Syntax();

  // Refuses flags that contradict each other, and fills in what Bazel's test variables say.
  absl::Status Complete();

  std::vector<std::string> tables;
  std::vector<std::string> profiles;
  std::vector<std::string> runtimes;
  int runs = 5;
  bool erratic = false;
  double timeout_seconds = 10;
  ConnectionFlags connection;

  std::optional<uint64_t> generate;
  std::optional<uint64_t> seed;
  bool record = false;
  bool verify = false;
  // Then `tables` are reports.
  bool merge = false;

  std::vector<std::string> filters;
  std::vector<std::string> exclusions;
  std::optional<std::string> shard;
  bool list = false;
  std::optional<uint64_t> jobs;
  std::string known_failing;
  std::string write_known_failing;
  std::string baseline;
  bool require_all = false;

  bool json = false;
  bool verbose = false;
  std::string junit;
  std::string tap;
  std::string markdown;
  std::string html;
};

}  // namespace tickwise::cli
