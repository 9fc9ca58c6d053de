#include "runtimes/clock/library/children.h"

#include <alloca.h>
#include <pthread.h>
#include <spawn.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "runtimes/clock/library/membership.h"
#include "runtimes/clock/library/waiting.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

// In nanoseconds. The child removes it.
constexpr char kLateVariable[] = "TICKWISE_START_LATE";
constexpr std::string_view kPreload = "LD_PRELOAD=";

constinit thread_local Nanos process_delay{0};
constinit thread_local Nanos thread_delay{0};

// Calls `start` with `environment` and what we add to it. After a fork there is no heap to use.
template <typename Start>
int WithOurVariables(char* const* environment, Start start) {
  if (membership.clock == nullptr) return start(environment);
  size_t count = 0;
  while (environment != nullptr && environment[count] != nullptr) ++count;
  char** const entries = static_cast<char**>(alloca((count + 3) * sizeof(char*)));
  char** end = entries;
  const char* others = "";
  for (char* const entry : std::span(environment, count)) {
    if (std::string_view(entry).starts_with(kPreload)) {
      others = entry + kPreload.size();
    } else {
      *end++ = entry;
    }
  }

  const char* const ours =
      std::strstr(others, membership.library_path) ? "" : membership.library_path;
  const size_t size = kPreload.size() + std::strlen(others) + std::strlen(ours) + 2;
  char* const preload = static_cast<char*>(alloca(size));
  std::snprintf(preload, size, "%s%s%s%s", kPreload.data(), others, *others && *ours ? ":" : "",
                ours);
  *end++ = preload;

  char late[64];
  if (const Nanos delay = std::exchange(process_delay, Nanos(0)); delay > Nanos(0)) {
    std::snprintf(late, sizeof(late), "%s=%" PRId64, kLateVariable, delay.count());
    *end++ = late;
  }
  *end = nullptr;
  return start(entries);
}

struct LateThread {
  Nanos delay;
  void* (*run)(void*);
  void* argument;
};

void* RunLateThread(void* memory) {
  const LateThread thread = *static_cast<LateThread*>(memory);
  std::free(memory);
  Pause(thread.delay);
  return thread.run(thread.argument);
}

}  // namespace

void DelayNextProcess(Nanos delay) { process_delay = delay; }
void DelayNextThread(Nanos delay) { thread_delay = delay; }

void StandIfStartedLate() {
  const char* const text = std::getenv(kLateVariable);
  if (text == nullptr) return;
  const Nanos delay(std::atoll(text));
  // Not by unsetenv, which Bash replaces with one that does nothing before main.
  TICKWISE_REAL(unsetenv)(kLateVariable);
  if (!OnClock()) PrepareToWait();
  Pause(delay);
  if (OnClock()) return;
  // The supervisor takes any process with an entry for a Node.
  Thread& entry = ThisThread();
  entry.pid = 0;
  entry.owner = 0;
}

extern "C" {

pid_t fork() noexcept {
  const pid_t child = TICKWISE_REAL(fork)();
  if (child != 0) process_delay = Nanos(0);
  return child;
}

int execve(const char* path, char* const* arguments, char* const* environment) noexcept {
  return WithOurVariables(environment, [&](char* const* entries) {
    return TICKWISE_REAL(execve)(path, arguments, entries);
  });
}

int execvpe(const char* file, char* const* arguments, char* const* environment) noexcept {
  return WithOurVariables(environment, [&](char* const* entries) {
    return TICKWISE_REAL(execvpe)(file, arguments, entries);
  });
}

int execv(const char* path, char* const* arguments) noexcept {
  return execve(path, arguments, environ);
}

int execvp(const char* file, char* const* arguments) noexcept {
  return execvpe(file, arguments, environ);
}

int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* arguments,
                char* const* environment) {
  const auto real = TICKWISE_REAL_VERSION(posix_spawn, "GLIBC_2.15");
  // libuv tries each folder of PATH in turn.
  const Nanos delay = process_delay;
  const int error = WithOurVariables(environment, [&](char* const* entries) {
    return real(child, path, actions, attributes, arguments, entries);
  });
  if (error == ENOENT) process_delay = delay;
  return error;
}

int posix_spawnp(pid_t* child, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* arguments,
                 char* const* environment) {
  const auto real = TICKWISE_REAL_VERSION(posix_spawnp, "GLIBC_2.15");
  return WithOurVariables(environment, [&](char* const* entries) {
    return real(child, file, actions, attributes, arguments, entries);
  });
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                   void* argument) noexcept {
  const auto create = TICKWISE_REAL(pthread_create);
  const Nanos delay = std::exchange(thread_delay, Nanos(0));
  if (delay <= Nanos(0)) return create(thread, attributes, run, argument);
  auto* const late = static_cast<LateThread*>(std::malloc(sizeof(LateThread)));
  if (late == nullptr) return EAGAIN;
  *late = {delay, run, argument};
  const int error = create(thread, attributes, RunLateThread, late);
  if (error != 0) std::free(late);
  return error;
}

}  // extern "C"

}  // namespace tickwise::shared_clock
