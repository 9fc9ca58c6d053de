// The C library functions that the preloaded library replaces. Each passes through until start.cjs
// gives the signal, just before the main script.

#include <fcntl.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <charconv>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>
#include <string>
#include <utility>

#include "engine/world/random.h"
#include "runtimes/preload/controlled_loop.h"
#include "runtimes/preload/plan.h"
#include "runtimes/preload/pool_gate.h"
#include "runtimes/preload/standard_output.h"

namespace tickwise::preload {
namespace {

// Neither is ever destroyed, since hooks run until the process is gone.
constinit std::atomic<PoolGate*> pool_gate = nullptr;
// Null on every thread but the loop's.
constinit thread_local ControlledLoop* controlled_loop = nullptr;
constinit thread_local StandardOutput* standard_output = nullptr;
constinit thread_local bool is_loop_thread = false;

void TakeControl(const char* plan_path) {
  const int fd = open(plan_path, O_RDWR | O_CLOEXEC);
  if (fd < 0) return;
  const size_t size = lseek(fd, 0, SEEK_END);
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close(fd);
  if (memory == MAP_FAILED) return;
  Plan& plan = *static_cast<Plan*>(memory);
  const std::span steps(reinterpret_cast<const PlanStep*>(&plan + 1),
                        (size - sizeof(Plan)) / sizeof(PlanStep));

  is_loop_thread = true;
  pool_gate = new PoolGate;
  pool_gate.load()->FindPool();
  controlled_loop =
      new ControlledLoop(plan.mode == Plan::Mode::kErratic ? MakeErraticSchedule(plan.seed)
                                                           : MakeWitnessSchedule(plan, steps));
  standard_output = new StandardOutput(plan, controlled_loop->operations());
  plan.took_control = 1;
}

// The sequence of World::Random.
char* NextRandomNumber() {
  static engine::SplitMix64 random(0);
  static std::array<char, 32> text;
  *std::to_chars(text.data(), &text.back(), random.Fraction()).ptr = '\0';
  return text.data();
}

bool Controls(int poller) {
  return controlled_loop != nullptr && controlled_loop->OwnsPoller(poller);
}

int Poll(epoll_event* events, int capacity) {
  return controlled_loop->Poll({events, static_cast<size_t>(capacity)});
}

}  // namespace

extern "C" {

char* getenv(const char* name) noexcept {
  if (is_loop_thread && std::strcmp(name, kRandomVariable) == 0) return NextRandomNumber();
  char* const value = TICKWISE_REAL(getenv)(name);
  if (value != nullptr && std::strcmp(name, kPlanVariable) == 0 && pool_gate == nullptr &&
      uv_default_loop != nullptr) {
    TakeControl(value);
  }
  return value;
}

// libuv takes loop time from the coarse clock if that claims 1 ms, which sets those readings apart.
int clock_getres(clockid_t clock, timespec* resolution) noexcept {
  const int result = TICKWISE_REAL(clock_getres)(clock, resolution);
  if (clock == CLOCK_MONOTONIC_COARSE && resolution != nullptr) *resolution = {0, 1'000'000};
  return result;
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto controlled = controlled_loop ? controlled_loop->ReadClock(clock) : std::nullopt;
  if (!controlled) {
    return TICKWISE_REAL(clock_gettime)(clock == CLOCK_MONOTONIC_COARSE ? CLOCK_MONOTONIC : clock,
                                        time);
  }
  *time = *controlled;
  return 0;
}

int gettimeofday(timeval* time, __timezone_ptr_t /*zone*/) noexcept {
  timespec exact;
  const int result = clock_gettime(CLOCK_REALTIME, &exact);
  *time = {exact.tv_sec, exact.tv_nsec / 1000};
  return result;
}

int epoll_wait(int poller, epoll_event* events, int capacity, int timeout) {
  if (Controls(poller)) return Poll(events, capacity);
  return TICKWISE_REAL(epoll_wait)(poller, events, capacity, timeout);
}

int epoll_pwait(int poller, epoll_event* events, int capacity, int timeout, const sigset_t* mask) {
  if (Controls(poller)) return Poll(events, capacity);
  return TICKWISE_REAL(epoll_pwait)(poller, events, capacity, timeout, mask);
}

// How the libuv of Node 8 polls.
long syscall(long number, ...) noexcept {
  std::array<long, 6> words;
  va_list arguments;
  va_start(arguments, number);
  for (long& word : words) word = va_arg(arguments, long);
  va_end(arguments);
  if ((number == SYS_epoll_wait || number == SYS_epoll_pwait) &&
      Controls(static_cast<int>(words[0]))) {
    return Poll(reinterpret_cast<epoll_event*>(words[1]), static_cast<int>(words[2]));
  }
  return TICKWISE_REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

// A program's socket event is printed as a local connection, which succeeds at once.
int connect(int fd, const sockaddr* address, socklen_t size) {
  const int result = TICKWISE_REAL(connect)(fd, address, size);
  if (result == 0 && controlled_loop != nullptr) controlled_loop->operations().AddSocket(fd);
  return result;
}

ssize_t write(int fd, const void* bytes, size_t size) {
  if (fd != STDOUT_FILENO || standard_output == nullptr)
    return TICKWISE_REAL(write)(fd, bytes, size);
  return standard_output->Write({static_cast<const char*>(bytes), size});
}

ssize_t writev(int fd, const iovec* parts, int count) {
  if (fd != STDOUT_FILENO || standard_output == nullptr)
    return TICKWISE_REAL(writev)(fd, parts, count);
  std::string bytes;
  for (const iovec& part : std::span(parts, count)) {
    bytes.append(static_cast<const char*>(part.iov_base), part.iov_len);
  }
  return standard_output->Write(bytes);
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  PoolGate* const gate = pool_gate;
  if (gate != nullptr && !is_loop_thread) return gate->Lock(mutex);
  const int result = TICKWISE_REAL(pthread_mutex_lock)(mutex);
  if (gate == nullptr) return result;
  if (auto job = gate->AfterLoopThreadLock(mutex))
    controlled_loop->operations().AddJob(std::move(job));
  return result;
}

int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  PoolGate* const gate = pool_gate;
  if (gate != nullptr && !is_loop_thread) return gate->Unlock(mutex);
  return TICKWISE_REAL(pthread_mutex_unlock)(mutex);
}

int pthread_join(pthread_t thread, void** result) {
  if (controlled_loop != nullptr) controlled_loop->operations().ReleaseAll();
  return TICKWISE_REAL(pthread_join)(thread, result);
}

}  // extern "C"

}  // namespace tickwise::preload
