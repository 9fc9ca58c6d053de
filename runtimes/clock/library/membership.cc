#include "runtimes/clock/library/membership.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtimes/clock/library/children.h"
#include "runtimes/clock/library/waiting.h"

// Every Node exports it. Bun and Deno imitate Node's C symbols, but not this one.
namespace node {
[[gnu::weak]] int Start(int count, char** arguments);
}

namespace tickwise::shared_clock {

constinit Membership membership{};

namespace {

// The memory lies beside the library, so LD_PRELOAD is all that a process needs to inherit.
SharedClock* MapClock(const char* library_path) {
  const char* const slash = std::strrchr(library_path, '/');
  if (slash == nullptr) return nullptr;
  char path[PATH_MAX];
  std::snprintf(path, sizeof(path), "%.*s/%s", static_cast<int>(slash - library_path), library_path,
                kMemoryFile);
  const int fd = open(path, O_RDWR | O_CLOEXEC);
  if (fd < 0) return nullptr;
  void* const memory =
      mmap(nullptr, sizeof(SharedClock), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close(fd);
  return memory == MAP_FAILED ? nullptr : static_cast<SharedClock*>(memory);
}

// In a sandbox with ids of its own, the supervisor could not tell which thread to wake.
bool HasSupervisorsIds(const SharedClock& clock) {
  struct stat space;
  return stat("/proc/self/ns/pid", &space) == 0 && space.st_ino == clock.pid_namespace;
}

// --inspect-port and --inspect-publish-uid alone start no inspector.
bool StartsInspector(const char* text) {
  constexpr std::string_view kFlag = "--inspect";
  while (text != nullptr && (text = std::strstr(text, kFlag.data())) != nullptr) {
    text += kFlag.size();
    if (std::strncmp(text, "-p", 2) != 0) return true;
  }
  return false;
}

bool IsForDebugger(std::span<char*> arguments) {
  return std::getenv("VSCODE_INSPECTOR_OPTIONS") != nullptr ||
         StartsInspector(std::getenv("NODE_OPTIONS")) ||
         std::ranges::any_of(
             arguments, [](const char* word) { return *word == '-' && StartsInspector(word); });
}

void AddNodeOptions(const char* ours) {
  const char* const theirs = std::getenv("NODE_OPTIONS");
  if (*ours == '\0' || (theirs != nullptr && std::strstr(theirs, ours) != nullptr)) return;
  char* both = nullptr;
  if (asprintf(&both, "%s%s%s", ours, theirs ? " " : "", theirs ? theirs : "") < 0) return;
  setenv("NODE_OPTIONS", both, /*replace=*/1);
  std::free(both);
}

// glibc gives constructors the arguments of main.
[[gnu::constructor]] void BeforeMain(int count, char** arguments) {
  Join();
  if (membership.clock == nullptr) return;
  if (OnClock()) {
    membership.debuggable = IsForDebugger({arguments, static_cast<size_t>(count)});
    AddNodeOptions(Clock().node_options.data());
  }
  StandIfStartedLate();
}

}  // namespace

void Join() {
  static constinit bool tried = false;
  if (tried) return;
  tried = true;
  Dl_info library;
  if (dladdr(&membership, &library) == 0) return;
  SharedClock* const clock = MapClock(library.dli_fname);
  if (clock == nullptr || !HasSupervisorsIds(*clock)) return;
  membership.clock = clock;
  membership.library_path = library.dli_fname;
  ++clock->processes;
  if (node::Start == nullptr) return;
  PrepareToWait();
  membership.on_clock = true;
  ++clock->nodes;
}

}  // namespace tickwise::shared_clock
