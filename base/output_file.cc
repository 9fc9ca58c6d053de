#include "base/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickwise::base {
namespace {

constexpr int kMaxSymbolicLinks = 40;
constexpr mode_t kNewFileMode = 0666;

// The regular file that `path` leads to, which need not exist yet. Empty for anything else, and for
// a descriptor such as /dev/stdout, whose holder would not see a replacement.
std::filesystem::path ReplaceableTarget(std::filesystem::path path) {
  namespace fs = std::filesystem;
  for (int links = 0; links < kMaxSymbolicLinks && path.has_filename(); ++links) {
    std::error_code error;
    const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", error);
    if (error || folder.string().starts_with("/proc/")) break;
    path = folder / path.filename();
    const fs::file_type type = fs::symlink_status(path, error).type();
    if (type == fs::file_type::not_found || type == fs::file_type::regular) return path;
    if (type != fs::file_type::symlink) break;
    path = folder / fs::read_symlink(path, error);
  }
  return {};
}

std::filesystem::path DraftBeside(const std::filesystem::path& target) {
  std::random_device random;
  return target.parent_path() /
         absl::StrCat(".tickwise-", absl::Hex(random()), absl::Hex(random()));
}

std::string PathOfDescriptor(int descriptor) { return absl::StrCat("/proc/self/fd/", descriptor); }

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  const int descriptor = Open();
  if (descriptor >= 0) file_ = fdopen(descriptor, "wb");
  if (file_ == nullptr) FailWithErrno();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::Write(std::string_view bytes) {
  if (!status_.ok() || bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) FailWithErrno();
}

absl::Status OutputFile::Commit() {
  if (!status_.ok()) return status_;
  if (std::fflush(file_) != 0 || (!target_.empty() && !Publish())) FailWithErrno();
  return status_;
}

int OutputFile::Open() {
  target_ = ReplaceableTarget(path_);
  if (!target_.empty()) {
    struct stat old = {};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists && access(target_.c_str(), W_OK) != 0) return -1;
    const int draft = OpenDraft();
    if (draft >= 0 && exists) {
      // Only root may keep another's ownership.
      std::ignore = fchown(draft, old.st_uid, old.st_gid);
      fchmod(draft, old.st_mode & ACCESSPERMS);
    }
    if (draft >= 0 || (errno != EACCES && errno != EPERM && errno != EROFS)) return draft;
    target_.clear();
  }
  return open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kNewFileMode);
}

int OutputFile::OpenDraft() {
  // A file with no name leaves nothing behind, even after SIGKILL. Naming it later needs /proc.
  const int unnamed =
      open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, kNewFileMode);
  if (unnamed >= 0) {
    if (access(PathOfDescriptor(unnamed).c_str(), F_OK) == 0) return unnamed;
    close(unnamed);
  }
  const std::filesystem::path name = DraftBeside(target_);
  const int named = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
  if (named >= 0) draft_ = name;
  return named;
}

bool OutputFile::Publish() {
  if (draft_.empty()) {
    const std::filesystem::path name = DraftBeside(target_);
    const std::string unnamed = PathOfDescriptor(fileno(file_));
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      return false;
    }
    draft_ = name;
  }
  if (std::rename(draft_.c_str(), target_.c_str()) == 0) {
    draft_.clear();
    return true;
  }
  // A file that is mounted into a container, or another user's in a sticky folder.
  if (errno != EBUSY && errno != EPERM) return false;
  std::error_code error;
  std::filesystem::copy_file(draft_, target_, std::filesystem::copy_options::overwrite_existing,
                             error);
  errno = error.value();
  return !error;
}

void OutputFile::FailWithErrno() {
  const int error = errno;
  status_ = absl::ErrnoToStatus(error, absl::StrCat("cannot write ", path_));
}

}  // namespace tickwise::base
