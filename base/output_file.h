// Writes a file that appears whole or not at all, so that a command that is interrupted, or runs
// out of disk, leaves the old one as it was. WriteFile uses it, and so do commands that write as
// they go. One thread uses each object.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace tickwise::base {

// A symbolic link is followed, and an old file's permissions are kept. What cannot be replaced is
// written in place: a pipe, a device, a mounted file, or a file in a read-only folder.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  // Without Commit, discards what was written.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // The first failure so far, which names the file. Write does nothing after one.
  const absl::Status& status() const { return status_; }
  void Write(std::string_view bytes);
  // Puts the file in its place. Call it once.
  absl::Status Commit();

 private:
  int Open();
  int OpenDraft();
  bool Publish();
  void FailWithErrno();

  const std::string path_;
  // The file that the draft replaces. Empty when writing in place.
  std::filesystem::path target_;
  // Empty while the draft has no name.
  std::filesystem::path draft_;
  std::FILE* file_ = nullptr;
  absl::Status status_;
};

}  // namespace tickwise::base
