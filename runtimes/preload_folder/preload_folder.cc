#include "runtimes/preload_folder/preload_folder.h"

#include <sys/statvfs.h>

#include <filesystem>
#include <string>

#include "base/status_macros.h"

namespace tickwise::runtimes {
namespace {

// LD_PRELOAD is split at spaces and colons, and nothing escapes them.
bool CanPreloadFrom(const std::filesystem::path& folder) {
  struct statvfs mount;
  return folder.native().find_first_of(" :") == std::string::npos &&
         statvfs(folder.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0;
}

}  // namespace

absl::StatusOr<base::ScratchFolder> MakePreloadFolder() {
  ASSIGN_OR_RETURN(base::ScratchFolder usual, base::ScratchFolder::Create());
  if (CanPreloadFrom(usual.path())) return usual;
  absl::StatusOr<base::ScratchFolder> other = base::ScratchFolder::CreateIn("/tmp");
  if (other.ok() && CanPreloadFrom(other->path())) return other;
  return absl::FailedPreconditionError(
      "steering Node needs a TMPDIR that allows running programs and has no space or colon in its "
      "path");
}

}  // namespace tickwise::runtimes
