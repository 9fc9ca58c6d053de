// Asks a real JavaScript runtime what it is, and finds the profile that describes it. `conform` and
// `replay` call it, on any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tickwise::runtimes {

// What a JavaScript runtime says about itself.
struct RuntimeInfo {
  // "Node", "Bun", "Deno", "workerd", "QuickJS", what an adapter put in process.release.name, the
  // product in navigator.userAgent, or empty. A runtime that only imitates Node is not "Node".
  std::string product;
  std::string version;
  // Runtimes other than Node claim these too.
  std::string node_version;
  std::string uv_version;
  std::string executable;
  // Whether its file operations bypass the thread pool, as those of Node 20.3 to 20.11.0 do.
  bool uses_io_uring = false;

  bool IsNode() const { return product == "Node"; }
};

// Runs a small script with `command`, a line of shell such as "bun run". Fails if the command
// cannot run a script.
absl::StatusOr<RuntimeInfo> ProbeRuntime(std::string_view command);

// The profile of this Node on this libuv: Node 18 on libuv 1.52 is the variant node18-uv48. A Node
// newer than every profile gets the newest. Fails where no profile fits.
absl::StatusOr<std::string> ProfileOfNode(std::string_view node_version,
                                          std::string_view uv_version);

// Sentences for a user who is about to have this runtime judged by a profile.
std::vector<std::string> WarningsAbout(const RuntimeInfo& info);

}  // namespace tickwise::runtimes
