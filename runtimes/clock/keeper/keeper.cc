// The parent of a run's command: `keeper FOLDER WORKING_FOLDER shared|private COMMAND...`.
//
// Orphans come to it, so every process of the run stays below it, where the supervisor finds them.
// It ends them all when the command ends, or on SIGTERM, which it also gets if Tickwise dies. With
// no arguments, its exit code says whether it could make a private network.

#include <fcntl.h>
#include <ftw.h>
#include <net/if.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {
namespace {

bool WriteSetting(const char* path, const char* format, unsigned id = 0) {
  const int fd = open(path, O_WRONLY | O_CLOEXEC);
  const bool written = fd >= 0 && dprintf(fd, format, id, id) > 0;
  if (fd >= 0) close(fd);
  return written;
}

// Without privileges, that takes a user namespace, in which we keep our ids.
bool LeaveNetwork() {
  if (unshare(CLONE_NEWNET) == 0) return true;
  const uid_t user = geteuid();
  const gid_t group = getegid();
  return unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
         WriteSetting("/proc/self/setgroups", "deny") &&
         WriteSetting("/proc/self/uid_map", "%u %u 1", user) &&
         WriteSetting("/proc/self/gid_map", "%u %u 1", group);
}

bool MakePrivateNetwork() {
  if (!LeaveNetwork()) return false;
  ifreq loopback{};
  std::strcpy(loopback.ifr_name, "lo");
  loopback.ifr_flags = IFF_UP;
  return ioctl(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), SIOCSIFFLAGS, &loopback) == 0;
}

SharedClock* MapClock(const char* folder) {
  const int fd = openat(open(folder, O_PATH | O_CLOEXEC), kMemoryFile, O_RDWR | O_CLOEXEC);
  void* const memory =
      mmap(nullptr, sizeof(SharedClock), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<SharedClock*>(memory);
}

// Returns 0 if it fails, and reports why.
pid_t Start(SharedClock& clock, const char* working_folder, bool private_network, char** command) {
  const auto fail = [&clock](SharedClock::Step step, int error) {
    clock.failed_step = step;
    clock.start_error = error;
    return 0;
  };
  if (private_network && !MakePrivateNetwork()) return fail(SharedClock::Step::kNetwork, errno);
  if (chdir(working_folder) != 0) return fail(SharedClock::Step::kFolder, errno);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // Its mask is empty.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command[0], nullptr, &attributes, command, environ);
  return error == 0 ? pid : fail(SharedClock::Step::kCommand, error);
}

void AwaitEnd(SharedClock& clock, pid_t command) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  while (sigwaitinfo(&awaited, nullptr) != SIGTERM) {
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (pid != command) continue;
      clock.wait_status = status;
      clock.command_ended = true;
      return;
    }
  }
}

// Only our own children are signalled: their ids cannot pass to another process until we reap them.
// Their children then become ours.
void EndDescendants() {
  for (int killed = 1; killed > 0;) {
    FILE* const children = std::fopen("/proc/thread-self/children", "re");
    if (children == nullptr) return;
    killed = 0;
    for (pid_t pid; std::fscanf(children, "%d", &pid) == 1;) killed += kill(pid, SIGKILL) == 0;
    std::fclose(children);
    for (int reaped = 0; reaped < killed; ++reaped) waitpid(-1, nullptr, __WALL);
  }
}

void RemoveFolder(const char* folder) {
  const auto remove = [](const char* path, const struct stat*, int, FTW*) {
    return std::remove(path);
  };
  nftw(folder, remove, /*descriptors=*/4, FTW_DEPTH | FTW_PHYS);
}

int Keep(char** arguments) {
  // Ctrl-C reaches us too, and we must outlive the others.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  const pid_t parent = getppid();
  prctl(PR_SET_NAME, "tickwise-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const char* const folder = arguments[0];
  SharedClock* const clock = MapClock(folder);
  if (clock == nullptr) return 1;

  const bool private_network = std::strcmp(arguments[2], "private") == 0;
  const pid_t command = Start(*clock, arguments[1], private_network, arguments + 3);
  if (command != 0) AwaitEnd(*clock, command);
  EndDescendants();
  if (getppid() != parent) RemoveFolder(folder);
  return 0;
}

}  // namespace
}  // namespace tickwise::shared_clock

int main(int count, char** arguments) {
  if (count < 5) return tickwise::shared_clock::MakePrivateNetwork() ? 0 : 1;
  return tickwise::shared_clock::Keep(arguments + 1);
}
