#ifndef TICKWISE_RUNTIMES_RUNTIME_INFO_H_
#define TICKWISE_RUNTIMES_RUNTIME_INFO_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tickwise::runtimes {

// What a JavaScript runtime says about itself.
struct RuntimeInfo {
  // "Node", "Bun", "Deno", what an adapter put in process.release.name, or empty.
  std::string product;
  std::string version;
  // Runtimes other than Node claim these too.
  std::string node_version;
  std::string uv_version;
  std::string executable;

  bool IsNode() const { return product == "Node"; }
};

// Runs a small script with `command`, a line of shell such as "bun run". Fails if the command
// cannot run a script.
absl::StatusOr<RuntimeInfo> ProbeRuntime(std::string_view command);

// The profile that schedules as this Node does. A build that links a shared libuv follows that
// libuv, so Node 18 on libuv 1.52 is node22. Fails where no profile fits.
absl::StatusOr<std::string> ProfileOfNode(std::string_view node_version,
                                          std::string_view uv_version);

}  // namespace tickwise::runtimes

#endif  // TICKWISE_RUNTIMES_RUNTIME_INFO_H_
