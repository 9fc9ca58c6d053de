#include "service/workers/confinement.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <string>

#include "gtest/gtest.h"

namespace tickwise::service {
namespace {

constexpr size_t kAllowedBytes = 64 << 20;

// Exits with the errno of `succeeds` in a confined process, or 0.
void TryConfined(const std::function<bool()>& succeeds) {
  if (!Confine(STDIN_FILENO, kAllowedBytes).ok()) _exit(255);
  _exit(succeeds() ? 0 : errno);
}

bool Maps(size_t bytes, int protection) {
  return mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

TEST(ConfinementDeathTest, RefusesFilesSocketsProcessesAndNewCode) {
  const std::string path = testing::TempDir() + "/confined";
  const auto refused = testing::ExitedWithCode(EPERM);
  EXPECT_EXIT(TryConfined([&] { return open(path.c_str(), O_CREAT | O_RDWR, 0600) >= 0; }), refused,
              "");
  EXPECT_EXIT(TryConfined([] { return socket(AF_INET, SOCK_STREAM, 0) >= 0; }), refused, "");
  EXPECT_EXIT(TryConfined([] { return fork() >= 0; }), refused, "");
  EXPECT_EXIT(TryConfined([] { return Maps(4096, PROT_READ | PROT_EXEC); }), refused, "");
}

TEST(ConfinementDeathTest, AllowsSomeCallsOnlyWithTheRightArguments) {
  const auto allowed = testing::ExitedWithCode(0);
  const auto refused = testing::ExitedWithCode(EPERM);
  EXPECT_EXIT(TryConfined([] { return write(STDERR_FILENO, "", 0) == 0; }), allowed, "");
  EXPECT_EXIT(TryConfined([] { return write(STDOUT_FILENO, "", 0) == 0; }), refused, "");
  EXPECT_EXIT(TryConfined([] { return send(STDERR_FILENO, "", 0, 0) == 0; }), refused, "");
  EXPECT_EXIT(TryConfined([] { return recv(STDERR_FILENO, nullptr, 0, 0) == 0; }), refused, "");
  EXPECT_EXIT(TryConfined([] { return mprotect(nullptr, 0, PROT_READ) == 0; }), allowed, "");
  EXPECT_EXIT(TryConfined([] { return mprotect(nullptr, 0, PROT_EXEC) == 0; }), refused, "");
  // Signal 0 only asks whether a signal could be sent.
  const auto can_signal = [](pid_t pid) { return syscall(SYS_tgkill, pid, pid, 0) == 0; };
  const pid_t test = getpid();
  EXPECT_EXIT(TryConfined([&] { return can_signal(getpid()); }), allowed, "");
  EXPECT_EXIT(TryConfined([&] { return can_signal(test); }), refused, "");
}

TEST(ConfinementDeathTest, AllowsMemoryUpToTheLimit) {
  EXPECT_EXIT(TryConfined([] { return Maps(kAllowedBytes / 2, PROT_WRITE); }),
              testing::ExitedWithCode(0), "");
  EXPECT_EXIT(TryConfined([] { return Maps(kAllowedBytes * 2, PROT_WRITE); }),
              testing::ExitedWithCode(ENOMEM), "");
}

}  // namespace
}  // namespace tickwise::service
