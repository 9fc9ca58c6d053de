#include "service/workers/confinement.h"

#include <fcntl.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include "absl/base/config.h"

namespace tickwise::service {
namespace {

absl::Status RestrictSyscalls(int socket) {
  // An error rather than death, since the C library tries optional files such as a time zone's.
  // libseccomp kills a caller of another architecture, and sets no_new_privs.
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
  if (filter == nullptr) return absl::InternalError("cannot make a seccomp filter");
  // Otherwise every refusal by the kernel is ECANCELED.
  seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
  int error = 0;
  const auto allow = [&](int call, auto... only_if) {
    if (error != 0) return;
    error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, sizeof...(only_if), only_if...);
  };
  // The arguments are ints, so the high half of a register means nothing.
  const auto argument_is = [](unsigned index, uint32_t value, uint32_t mask = ~0U) {
    return scmp_arg_cmp{index, SCMP_CMP_MASKED_EQ, mask, value};
  };
  allow(SYS_recvfrom, argument_is(0, socket));
  allow(SYS_sendto, argument_is(0, socket));
  allow(SYS_write, argument_is(0, STDERR_FILENO));
  allow(SYS_mmap, argument_is(2, 0, PROT_EXEC));
  allow(SYS_mprotect, argument_is(2, 0, PROT_EXEC));
  // For abort().
  allow(SYS_tgkill, argument_is(0, getpid()));
  for (const int call :
       {SYS_poll, SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise, SYS_futex, SYS_clock_gettime,
        SYS_gettimeofday, SYS_getrandom, SYS_getpid, SYS_gettid, SYS_sched_yield,
        SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_restart_syscall, SYS_exit, SYS_exit_group}) {
    allow(call);
  }
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  // ASan asks for it before each call that does not return.
  allow(SYS_sigaltstack);
#endif
  if (error == 0) error = seccomp_load(filter);
  seccomp_release(filter);
  if (error == 0) return absl::OkStatus();
  return absl::UnimplementedError(std::generic_category().message(-error));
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

absl::Status DieWhenClosed(int lifeline) {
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
