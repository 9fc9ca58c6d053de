#include "base/paths.h"

#include <filesystem>

namespace tickwise::base {

std::string JoinPath(std::string_view folder, std::string_view path) {
  return (std::filesystem::path(folder) / path).lexically_normal();
}

std::string FolderOf(std::string_view path) { return std::filesystem::path(path).parent_path(); }

}  // namespace tickwise::base
