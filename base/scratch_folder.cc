#include "base/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/file.h"

namespace tickwise::base {

absl::StatusOr<ScratchFolder> ScratchFolder::Create() {
  std::error_code error;
  const char* test_folder = std::getenv("TEST_TMPDIR");
  const std::filesystem::path parent =
      test_folder != nullptr ? test_folder : std::filesystem::temp_directory_path(error);
  if (error) return absl::ErrnoToStatus(error.value(), "there is no folder for temporary files");
  return CreateIn(parent);
}

absl::StatusOr<ScratchFolder> ScratchFolder::CreateIn(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / "tickwise-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot make a folder in ", parent.string()));
  }
  return ScratchFolder(name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

absl::Status WriteWholeFile(const std::filesystem::path& path, std::string_view content) {
  // Opening the file reports what goes wrong here.
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  return WriteFile(path, content);
}

}  // namespace tickwise::base
