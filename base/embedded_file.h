// A file inside the binary, so that the binary needs nothing beside it. The functions that
// embed.bzl generates return these. Constant, so any thread may read them.
#pragma once

#include <string_view>

namespace tickwise::base {

// A file that `embedded_files` (embed.bzl) put into the binary.
struct EmbeddedFile {
  // From the top of the workspace.
  std::string_view path;
  // Followed by a zero byte.
  std::string_view contents;
};

}  // namespace tickwise::base
