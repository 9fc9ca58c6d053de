// Finds the files that a script needs, since the server opens no path. subject_file.h calls it for
// the command line and the C++ client, on the caller's thread.

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace tickwise::files {

// The content of a regular file, or nothing if there is none at that path.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// What finding packages needs beyond the contents of files.
struct DiskLayout {
  // A real, absolute path.
  std::string working_directory = "/home/user/project";
  // From an absolute path to its real one, or to nothing if it is no symbolic link.
  std::function<std::optional<std::string>(const std::string& path)> link_target;
};

// As v1::Script has them.
struct CollectedScript {
  // Path to content.
  std::map<std::string, std::string> files;
  // One of `files`.
  std::string entry;
  std::map<std::string, std::string> links;
  std::set<std::string> missing_packages;
};

// The entry with the files that it needs, found by reading and not by running. Those are what any
// Node would load for a literal `require` or `import`, the package.json files that it would
// consult, and files that an fs call reads by a literal relative path. `entry` and the paths given
// to `read` are absolute or relative to the working directory.
CollectedScript CollectScript(const std::string& entry, std::string source, const FileReader& read,
                              const DiskLayout& layout = {});

}  // namespace tickwise::files
