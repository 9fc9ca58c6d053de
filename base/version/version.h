// Which release this is, and where its files are. `--version` and the server's metrics call these,
// on any thread. The commit is in a file that tools/install puts beside the binary: compiled in, it
// would make Bazel link and test everything again after each commit.
#pragma once

#include <string>
#include <string_view>

namespace tickwise::base {

inline constexpr std::string_view kVersion = "0.2.0";

// Such as "da8cc86e01f2" or "da8cc86e01f2-dirty". Empty for a binary straight from Bazel.
std::string Commit();

// Such as "0.2.0 (da8cc86e01f2)".
std::string VersionAndCommit();

// Where the running binary really is, with links followed. Empty without /proc.
std::string FolderOfThisBinary();

}  // namespace tickwise::base
