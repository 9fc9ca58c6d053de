#include "runtimes/clock/library/waiting.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "runtimes/clock/library/membership.h"
#include "runtimes/preload/host.h"

// Newer than the glibc that we build against.
extern "C" {
int pthread_cond_clockwait(pthread_cond_t*, pthread_mutex_t*, clockid_t, const timespec*);
int sem_clockwait(sem_t*, clockid_t, const timespec*);
}

namespace tickwise::shared_clock {
namespace {

constexpr timespec kFarOff = {.tv_sec = 8'000'000'000, .tv_nsec = 0};

// Shared only with the thread's own signal handler.
struct Waiter {
  Thread* entry;
  std::atomic<bool> waiting;
  Wait::Kind kind;
  std::atomic<int> due;
  timespec kernel_deadline;
};
constinit thread_local Waiter waiter{};

void OnWakeSignal(int) {
  if (!waiter.waiting) return;
  // A signal may arrive after the wait that it was meant for.
  const Nanos deadline = waiter.entry->deadline;
  if (deadline == Thread::kNotWaiting || deadline.count() > Clock().nanoseconds) return;
  waiter.due = 1;
  waiter.kernel_deadline = {};
  // The thread may block again, on the condition's mutex.
  if (waiter.kind == Wait::Kind::kTimed) waiter.entry->deadline = kNever;
}

// The two clocks are decades apart, so a time tells which one it is on.
Nanos DeadlineAt(const timespec& until) {
  Nanos time = ToNanos(until);
  if (time >= Clock().date_offset) time -= Clock().date_offset;
  // V8 counts from a reading that it has cut to microseconds.
  return std::max(time, Clock().Now()) + std::chrono::microseconds(1);
}

template <typename Block>
int WaitOnSemaphore(const timespec& until, Block block) {
  const Wait wait(DeadlineAt(until), Wait::Kind::kTimed);
  const int result = block(wait.kernel_deadline());
  if (result != 0 && wait.due()) errno = ETIMEDOUT;
  return result;
}

}  // namespace

void PrepareToWait() {
  struct sigaction action{};
  action.sa_handler = OnWakeSignal;
  action.sa_flags = SA_RESTART;
  sigaction(kWakeSignal, &action, nullptr);
  pthread_atfork(nullptr, nullptr, [] { waiter.entry = nullptr; });
}

Thread& ThisThread() {
  if (waiter.entry != nullptr) return *waiter.entry;
  const auto id = static_cast<pid_t>(TICKWISE_REAL(syscall)(SYS_gettid));
  Thread* entry = nullptr;
  // The supervisor frees the entries of threads that have ended.
  while ((entry = Clock().threads.Claim(id)) == nullptr) TICKWISE_REAL(usleep)(1000);
  entry->debuggable = membership.debuggable;
  entry->pid = getpid();
  return *(waiter.entry = entry);
}

Wait::Wait(Nanos deadline, Kind kind) {
  sigset_t wake;
  sigemptyset(&wake);
  sigaddset(&wake, kWakeSignal);
  pthread_sigmask(SIG_UNBLOCK, &wake, nullptr);
  Thread& entry = ThisThread();
  ++entry.turns;
  waiter.kind = kind;
  waiter.kernel_deadline = kFarOff;
  waiter.due = 0;
  waiter.waiting = true;
  entry.deadline = deadline;
}

Wait::~Wait() {
  waiter.waiting = false;
  waiter.entry->deadline = Thread::kNotWaiting;
}

bool Wait::InProgress() { return waiter.waiting; }
bool Wait::due() const { return waiter.due != 0; }
const timespec* Wait::kernel_deadline() const { return &waiter.kernel_deadline; }

void Pause(Nanos duration) {
  const int error = errno;
  const Wait wait(Clock().Now() + duration, Wait::Kind::kTimed);
  while (!wait.due())
    TICKWISE_REAL(syscall)(SYS_futex, &waiter.due, FUTEX_WAIT_PRIVATE, 0, nullptr);
  errno = error;
}

long WaitOnFutex(long address, int operation, long value, const timespec& timeout, long mask) {
  const bool relative = (operation & FUTEX_CMD_MASK) == FUTEX_WAIT;
  const Wait wait(relative ? Clock().Now() + ToNanos(timeout) : DeadlineAt(timeout),
                  Wait::Kind::kTimed);
  const long result = TICKWISE_REAL(syscall)(
      SYS_futex, address, FUTEX_WAIT_BITSET | (operation & FUTEX_PRIVATE_FLAG), value,
      wait.kernel_deadline(), nullptr, relative ? FUTEX_BITSET_MATCH_ANY : mask);
  if (result != 0 && errno == EINTR && wait.due()) errno = ETIMEDOUT;
  return result;
}

extern "C" {

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const timespec* until) {
  const auto real = TICKWISE_REAL_VERSION(pthread_cond_timedwait, "GLIBC_2.3.2");
  if (!OnClock()) return real(condition, mutex, until);
  const Wait wait(DeadlineAt(*until), Wait::Kind::kTimed);
  return real(condition, mutex, wait.kernel_deadline());
}

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* until) {
  const auto real = TICKWISE_REAL(pthread_cond_clockwait);
  if (!OnClock()) return real(condition, mutex, clock, until);
  const Wait wait(DeadlineAt(*until), Wait::Kind::kTimed);
  return real(condition, mutex, clock, wait.kernel_deadline());
}

int sem_timedwait(sem_t* semaphore, const timespec* until) {
  const auto block = [=](const timespec* time) {
    return TICKWISE_REAL(sem_timedwait)(semaphore, time);
  };
  return OnClock() ? WaitOnSemaphore(*until, block) : block(until);
}

int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* until) {
  const auto block = [=](const timespec* time) {
    return TICKWISE_REAL(sem_clockwait)(semaphore, clock, time);
  };
  return OnClock() ? WaitOnSemaphore(*until, block) : block(until);
}

}  // extern "C"

}  // namespace tickwise::shared_clock
