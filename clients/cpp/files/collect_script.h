// Finds the files that a script needs, since the server opens no path. subject_file.h calls it for
// the command line and the C++ client, on the caller's thread.

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace tickwise::files {

// The content of a regular file, or nothing if there is none at that path.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

struct CollectedScript {
  // Path to content.
  std::map<std::string, std::string> files;
  // One of `files`.
  std::string entry;
};

// The entry with the files that it needs, found by reading and not by running. Those
// are what it requires or imports by a relative path, the package.json files that decide their
// module type, and files that an fs call reads by a literal relative path.
// `entry` and the paths given to `read` are absolute or relative to the working directory.
CollectedScript CollectScript(const std::string& entry, std::string source, const FileReader& read);

}  // namespace tickwise::files
