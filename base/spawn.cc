#include "base/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"

namespace tickwise::base {
namespace {

int FlagFor(SpawnRequest::Leads leads) {
  if (leads == SpawnRequest::Leads::kProcessGroup) return POSIX_SPAWN_SETPGROUP;
  return leads == SpawnRequest::Leads::kSession ? POSIX_SPAWN_SETSID : 0;
}

}  // namespace

absl::StatusOr<pid_t> Spawn(SpawnRequest request, std::string_view context) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  for (const auto [child, ours] : request.redirections) {
    if (ours == SpawnRequest::kNullDevice) {
      posix_spawn_file_actions_addopen(&actions, child, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, ours, child);
    }
  }
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  const int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | FlagFor(request.leads);
  posix_spawnattr_setflags(&attributes, static_cast<int16_t>(flags));

  const std::string& program = request.program.empty() ? request.arguments[0] : request.program;
  pid_t pid = 0;
  const int error = posix_spawnp(
      &pid, program.c_str(), &actions, &attributes, NullTerminated(request.arguments).data(),
      request.environment ? NullTerminated(*request.environment).data() : environ);
  if (error != 0) return absl::ErrnoToStatus(error, context);
  return pid;
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace tickwise::base
