// Works out POSIX paths by their text alone, without a file system. The engine and the client use
// them alike, so that both name a script's files in the same way. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace tickwise::base {

// `path` as seen from `folder`, with "." and ".." worked out by its text alone.
std::string JoinPath(std::string_view folder, std::string_view path);
// Empty for a bare name.
std::string FolderOf(std::string_view path);

}  // namespace tickwise::base
