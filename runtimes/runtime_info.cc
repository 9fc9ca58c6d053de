#include "runtimes/runtime_info.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/scratch_folder.h"
#include "base/status_macros.h"
#include "base/subprocess.h"

namespace tickwise::runtimes {
namespace {

constexpr std::string_view kProbe = R"js(
var host = typeof process === 'object' ? process : {};
var versions = host.versions || {};
var release = host.release || {};
var self = versions.bun ? ['Bun', versions.bun]
  : versions.deno ? ['Deno', versions.deno]
  : release.name === 'node' ? ['Node', versions.node]
  : [release.name, release.version];
console.log(['runtime'].concat(self, versions.node, versions.uv, host.execPath).join('\t'));
)js";

using Version = std::pair<int, int>;

std::optional<Version> MajorAndMinor(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(absl::StripPrefix(text, "v"), '.');
  Version version;
  if (parts.size() < 2 || !absl::SimpleAtoi(parts[0], &version.first) ||
      !absl::SimpleAtoi(parts[1], &version.second)) {
    return std::nullopt;
  }
  return version;
}

std::optional<int> ProfileNumber(int major, Version uv) {
  // 1.45 moved the timers to the end of a turn, and 1.48 fixed the due set before a pass.
  const bool timers_first = uv < Version(1, 45);
  if (major < 8 || major == 9 || major == 11) return std::nullopt;
  if (major < 15) return timers_first ? std::optional(major - major % 2) : std::nullopt;
  if (timers_first) return major < 17 ? 16 : 18;
  if (uv < Version(1, 48)) return 20;
  return std::clamp(major - major % 2, 22, 26);
}

}  // namespace

absl::StatusOr<RuntimeInfo> ProbeRuntime(std::string_view command) {
  ASSIGN_OR_RETURN(const base::ScratchFolder folder, base::ScratchFolder::Create());
  const std::string script = (folder.path() / "probe.cjs").string();
  RETURN_IF_ERROR(base::WriteWholeFile(script, kProbe));
  ASSIGN_OR_RETURN(const base::SubprocessResult run,
                   base::RunSubprocess({.argv = base::ShellCommand(command, script),
                                        .timeout = absl::Seconds(30)}));
  for (const std::string& line : base::OutputLines(run.out)) {
    const std::vector<std::string> fields = absl::StrSplit(line, '\t');
    if (fields.size() == 6 && fields[0] == "runtime") {
      return RuntimeInfo{fields[1], fields[2], fields[3], fields[4], fields[5]};
    }
  }
  const std::string_view complaint = absl::StripAsciiWhitespace(run.err).substr(0, 500);
  return absl::InvalidArgumentError(absl::StrCat("`", command, " FILE` does not run a script: it ",
                                                 run.DescribeEnd(), " without the script's output",
                                                 complaint.empty() ? "" : ": ", complaint));
}

absl::StatusOr<std::string> ProfileOfNode(std::string_view node_version,
                                          std::string_view uv_version) {
  const std::optional<Version> node = MajorAndMinor(node_version);
  const std::optional<Version> uv = MajorAndMinor(uv_version);
  const std::optional<int> number = node && uv ? ProfileNumber(node->first, *uv) : std::nullopt;
  if (!number) {
    return absl::InvalidArgumentError(absl::StrCat("no profile describes Node ", node_version,
                                                   " with libuv ", uv_version,
                                                   "; choose one with --profile"));
  }
  return absl::StrCat("node", *number);
}

}  // namespace tickwise::runtimes
