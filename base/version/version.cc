#include "base/version/version.h"

#include <filesystem>
#include <fstream>
#include <system_error>

namespace tickwise::base {

std::string Commit() {
  std::string commit;
  std::ifstream(FolderOfThisBinary() + "/tickwise.commit") >> commit;
  return commit;
}

std::string VersionAndCommit() {
  const std::string commit = Commit();
  return std::string(kVersion) + (commit.empty() ? "" : " (" + commit + ")");
}

std::string FolderOfThisBinary() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

}  // namespace tickwise::base
