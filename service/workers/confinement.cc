#include "service/workers/confinement.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <fstream>
#include <vector>

#include "absl/base/config.h"

namespace tickwise::service {
namespace {

// A seccomp program that refuses every system call that it was not told to allow.
class SyscallFilter {
 public:
  SyscallFilter() {
    Load(offsetof(seccomp_data, arch));
    Jump(AUDIT_ARCH_X86_64, 1, 0);
    Return(SECCOMP_RET_KILL);
  }

  void Allow(uint32_t call) {
    Load(offsetof(seccomp_data, nr));
    Jump(call, 0, 1);
    Return(SECCOMP_RET_ALLOW);
  }

  // Only where the low half of an argument, under `mask`, is `value`.
  void AllowIf(uint32_t call, size_t argument, uint32_t value, uint32_t mask = ~0U) {
    Load(offsetof(seccomp_data, nr));
    Jump(call, 0, 4);
    Load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t));
    program_.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask));
    Jump(value, 0, 1);
    Return(SECCOMP_RET_ALLOW);
  }

  absl::Status Install() {
    // An error rather than death, since the C library tries optional files such as a time zone's.
    Return(SECCOMP_RET_ERRNO | EPERM);
    const sock_fprog program{static_cast<uint16_t>(program_.size()), program_.data()};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
      return absl::ErrnoToStatus(errno, "installing a seccomp filter");
    }
    return absl::OkStatus();
  }

 private:
  void Load(uint32_t offset) { program_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  void Return(uint32_t action) { program_.push_back(BPF_STMT(BPF_RET | BPF_K, action)); }
  void Jump(uint32_t value, uint8_t skip_if_equal, uint8_t skip_otherwise) {
    program_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, skip_if_equal, skip_otherwise));
  }

  std::vector<sock_filter> program_;
};

absl::Status RestrictSyscalls(int socket) {
  SyscallFilter filter;
  filter.AllowIf(SYS_recvfrom, 0, socket);
  filter.AllowIf(SYS_sendto, 0, socket);
  filter.AllowIf(SYS_write, 0, STDERR_FILENO);
  filter.AllowIf(SYS_mmap, 2, 0, PROT_EXEC);
  filter.AllowIf(SYS_mprotect, 2, 0, PROT_EXEC);
  // For abort().
  filter.AllowIf(SYS_tgkill, 0, getpid());
  for (const int call :
       {SYS_poll, SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise, SYS_futex, SYS_clock_gettime,
        SYS_gettimeofday, SYS_getrandom, SYS_getpid, SYS_gettid, SYS_sched_yield,
        SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_restart_syscall, SYS_exit, SYS_exit_group}) {
    filter.Allow(call);
  }
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  // ASan asks for it before each call that does not return.
  filter.Allow(SYS_sigaltstack);
#endif
  return filter.Install();
}

// The limit counts from what is mapped already, which under a sanitizer is terabytes.
absl::Status LimitMemory(uint64_t bytes) {
  uint64_t mapped_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> mapped_pages)) {
    return absl::FailedPreconditionError("cannot read /proc/self/statm");
  }
  const uint64_t mapped = mapped_pages * getpagesize();
  rlimit memory{};
  getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = memory.rlim_max = mapped + std::min(bytes, memory.rlim_cur - mapped);
  const rlimit no_core{};
  if (setrlimit(RLIMIT_AS, &memory) != 0 || setrlimit(RLIMIT_CORE, &no_core) != 0) {
    return absl::ErrnoToStatus(errno, "setting resource limits");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status DieWith(int lifeline) {
  if (fcntl(lifeline, F_SETOWN, getpid()) != 0 || fcntl(lifeline, F_SETSIG, SIGKILL) != 0 ||
      fcntl(lifeline, F_SETFL, O_ASYNC) != 0) {
    return absl::ErrnoToStatus(errno, "watching the server");
  }
  pollfd watch{.fd = lifeline, .events = POLLIN};
  return poll(&watch, 1, 0) == 0 ? absl::OkStatus() : absl::AbortedError("the server has gone");
}

absl::Status Confine(int socket, uint64_t memory_bytes) {
  const absl::Status limited = LimitMemory(memory_bytes);
  return limited.ok() ? RestrictSyscalls(socket) : limited;
}

}  // namespace tickwise::service
