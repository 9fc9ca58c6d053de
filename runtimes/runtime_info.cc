#include "runtimes/runtime_info.h"

#include <algorithm>
#include <array>
#include <optional>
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
#include "engine/node/profile.h"

namespace tickwise::runtimes {
namespace {

constexpr std::string_view kProbe = R"js(
var host = typeof process === 'object' ? process : {};
var versions = host.versions || {};
var release = host.release || {};
var agent = typeof navigator === 'object' && navigator ? String(navigator.userAgent) : '';
// Many runtimes claim Node's name and versions, but only Node loads its own built-in modules.
var loadsNodeModules = (host.moduleLoadList || []).indexOf('NativeModule timers') >= 0;
var self = versions.bun ? ['Bun', versions.bun]
  : versions.deno ? ['Deno', versions.deno]
  : release.name && release.name !== 'node' ? [release.name, release.version]
  : versions.electron ? ['Electron', versions.electron]
  : agent === 'Cloudflare-Workers' ? ['workerd', '']
  : /^(?!Node\b|Mozilla)[^\s/]+[ /]\S+$/.test(agent) ? agent.split(/[ /]/).slice(0, 2)
  : loadsNodeModules && versions.uv ? ['Node', versions.node]
  : typeof __loadScript === 'function' ? ['QuickJS', '']
  : ['', ''];
console.log(['runtime'].concat(self, versions.node, versions.uv, host.execPath).join('\t'));
if (self[0] === 'Node' && typeof require === 'function') {
  var fs = require('fs'), threads = '/proc/self/task/';
  fs.stat(threads, function (error) {
    if (error) return;
    fs.readdirSync(threads).forEach(function (id) {
      fs.readFile(threads + id + '/comm', function (error, name) {
        if (/^iou-sqp/.test(name)) console.log('io_uring');
      });
    });
  });
}
)js";

using Version = std::array<int, 3>;

std::optional<Version> ParseVersion(std::string_view text) {
  const std::vector<std::string_view> parts =
      absl::StrSplit(absl::StripPrefix(text, "v"), absl::ByAnyChar(".-+"));
  Version version;
  for (size_t i = 0; i < version.size(); ++i) {
    if (i >= parts.size() || !absl::SimpleAtoi(parts[i], &version.at(i))) return std::nullopt;
  }
  return version;
}

const engine::NodeProfile& NewestProfile() { return engine::NodeProfiles().back(); }

}  // namespace

absl::StatusOr<RuntimeInfo> ProbeRuntime(std::string_view command) {
  ASSIGN_OR_RETURN(const base::ScratchFolder folder, base::ScratchFolder::Create());
  const std::string script = (folder.path() / "probe.cjs").string();
  RETURN_IF_ERROR(base::WriteWholeFile(script, kProbe));
  ASSIGN_OR_RETURN(const base::SubprocessResult run,
                   base::RunSubprocess({.argv = base::ShellCommand(command, script),
                                        .timeout = absl::Seconds(30)}));
  const std::vector<std::string> lines = base::OutputLines(run.out);
  const bool uses_io_uring = std::ranges::count(lines, "io_uring") > 0;
  for (const std::string& line : lines) {
    const std::vector<std::string> fields = absl::StrSplit(line, '\t');
    if (fields.size() == 6 && fields[0] == "runtime") {
      return RuntimeInfo{fields[1], fields[2], fields[3], fields[4], fields[5], uses_io_uring};
    }
  }
  const std::string_view complaint = absl::StripAsciiWhitespace(run.err).substr(0, 500);
  return absl::InvalidArgumentError(absl::StrCat("`", command, " FILE` does not run a script: it ",
                                                 run.DescribeEnd(), " without the script's output",
                                                 complaint.empty() ? "" : ": ", complaint));
}

absl::StatusOr<std::string> ProfileOfNode(std::string_view node_version,
                                          std::string_view uv_version) {
  const std::optional<Version> node = ParseVersion(node_version);
  const std::optional<Version> uv = ParseVersion(uv_version);
  const engine::NodeProfile* const profile =
      node && uv
          ? engine::MatchNodeProfile(std::min(node->front(), NewestProfile().last_major), *uv)
          : nullptr;
  if (profile == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat("no profile describes Node ", node_version,
                                                   " with libuv ", uv_version,
                                                   "; choose one with --profile"));
  }
  return std::string(profile->name);
}

std::vector<std::string> WarningsAbout(const RuntimeInfo& info) {
  std::vector<std::string> warnings;
  const std::optional<Version> node = ParseVersion(info.node_version);
  if (info.IsNode() && node && node->front() > NewestProfile().last_major) {
    warnings.push_back(absl::StrCat(
        "Node ", info.node_version,
        " is newer than every profile, and may schedule otherwise than ", NewestProfile().name));
  }
  if (info.uses_io_uring) {
    warnings.push_back(absl::StrCat("Node ", info.node_version,
                                    " sends file operations through io_uring, which no profile "
                                    "models; it is run with UV_USE_IO_URING=0"));
  }
  return warnings;
}

}  // namespace tickwise::runtimes
