// Reads the TOML file that --config names into the flags that it sets. RunCommandLine calls it, on
// the main thread.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tickwise::cli {

struct ConfigEntry {
  std::vector<std::string> values;
  int line = 0;
};

// By the flag's name without its leading dashes. Keys stand at the top, or below [`command`].
absl::StatusOr<std::map<std::string, ConfigEntry>> ReadConfigFile(const std::string& path,
                                                                  std::string_view command);

}  // namespace tickwise::cli
