// Starts a child process with chosen descriptors and a clean signal state. Workers, private servers
// and real runtimes all start here, from any thread.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tickwise::base {

struct SpawnRequest {
  static constexpr int kNullDevice = -1;
  struct Redirection {
    int child;
    // One of our descriptors, or kNullDevice.
    int ours;
  };
  enum class Leads : uint8_t { kNothing, kProcessGroup, kSession };

  // Looked up on PATH unless it has a slash. If empty, the first argument.
  std::string program;
  std::vector<std::string> arguments;
  // Each "NAME=VALUE". If absent, ours.
  std::optional<std::vector<std::string>> environment;
  std::vector<Redirection> redirections;
  Leads leads = Leads::kNothing;
};

// Starts a process with no signal blocked or ignored. An error's message begins with `context`.
absl::StatusOr<pid_t> Spawn(SpawnRequest request, std::string_view context);

// As execve takes them. The pointers last as long as `strings` is unchanged.
std::vector<char*> NullTerminated(std::vector<std::string>& strings);

}  // namespace tickwise::base
