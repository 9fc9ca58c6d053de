// Reads one source for the modules and the data files that it names outright. collect_script.cc
// calls it for each source of a script, on the caller's thread.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickwise::files {

struct NamedFile {
  enum class Kind : uint8_t { kRequired, kImported, kDataBesideSource, kDataInWorkingDirectory };

  Kind kind;
  // A module's specifier, or a relative path.
  std::string name;
};

std::vector<NamedFile> FindNamedFiles(std::string_view source, bool is_typescript);

}  // namespace tickwise::files
