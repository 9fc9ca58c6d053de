#include "runtimes/clock/run_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "runtimes/clock/keeper/files.h"
#include "runtimes/clock/library/files.h"
#include "runtimes/preload_folder/preload_folder.h"

namespace tickwise::shared_clock {
namespace {

// Not a file on disk: a process that another thread is starting could hold that open for writing,
// and it could then not be run.
absl::StatusOr<std::string> WriteKeeper() {
  const int fd = memfd_create("tickwise-keeper", MFD_CLOEXEC);
  const std::string_view program = runtimes::KeeperFiles().front().contents;
  if (fd < 0 || write(fd, program.data(), program.size()) != std::ssize(program)) {
    return absl::ErrnoToStatus(errno, "cannot prepare the clock");
  }
  return absl::StrCat("/proc/self/fd/", fd);
}

}  // namespace

void RunFiles::Unmap::operator()(SharedClock* memory) const { munmap(memory, sizeof(SharedClock)); }

absl::StatusOr<RunFiles> RunFiles::Create() {
  ASSIGN_OR_RETURN(base::ScratchFolder folder, runtimes::MakePreloadFolder());
  RETURN_IF_ERROR(base::WriteFile(folder.path() / kLibraryFile,
                                  runtimes::ClockLibraryFiles().front().contents));
  const std::filesystem::path path = folder.path() / kMemoryFile;
  const int fd = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const absl::Cleanup close_file = [fd] { close(fd); };
  void* memory = MAP_FAILED;
  if (fd >= 0 && ftruncate(fd, sizeof(SharedClock)) == 0) {
    memory = mmap(nullptr, sizeof(SharedClock), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  }
  if (memory == MAP_FAILED) return absl::ErrnoToStatus(errno, "cannot write " + path.string());
  // Most of it is never touched, and reading ahead would fill it with zeros.
  madvise(memory, sizeof(SharedClock), MADV_RANDOM);
  return RunFiles{std::move(folder), {static_cast<SharedClock*>(memory), Unmap()}};
}

const absl::StatusOr<std::string>& KeeperProgram() {
  static const auto* const path = new absl::StatusOr<std::string>(WriteKeeper());
  return *path;
}

}  // namespace tickwise::shared_clock
