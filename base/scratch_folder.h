// A temporary folder for the files that a real runtime is started on. Whoever starts one owns the
// folder, on one thread.
#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tickwise::base {

// A new private folder, under TEST_TMPDIR if that is set, which is removed with this object.
class ScratchFolder {
 public:
  static absl::StatusOr<ScratchFolder> Create();
  static absl::StatusOr<ScratchFolder> CreateIn(const std::filesystem::path& parent);

  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

// Makes the folders above `path` too.
absl::Status WriteWholeFile(const std::filesystem::path& path, std::string_view content);

}  // namespace tickwise::base
