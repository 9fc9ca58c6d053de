#ifndef TICKWISE_SERVICE_LOOPS_EXECUTOR_H_
#define TICKWISE_SERVICE_LOOPS_EXECUTOR_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace tickwise::service {

using SteadyClock = std::chrono::steady_clock;

// Threads that run tasks in the order in which they fall due. Hosted loops run here a slice at a
// time, so a loop that waits holds no thread. One callback cannot be cut into slices, so while long
// tasks hold every thread, more are added. Thread-safe.
class Executor {
 public:
  using Ticket = std::pair<SteadyClock::time_point, uint64_t>;

  // Keeps this many threads. With none, no posted task ever runs.
  explicit Executor(int threads);
  ~Executor() { Stop(); }

  void Post(std::function<void()> task) { PostAt(SteadyClock::now(), std::move(task)); }
  Ticket PostAt(SteadyClock::time_point time, std::function<void()> task);
  // Saves a change of thread, but borrows so few callers' threads at once that a pool of gRPC's
  // always has some left, however long the tasks are.
  void RunOrPost(std::function<void()> task);
  // Has no effect on a task that has begun.
  void Cancel(const Ticket& ticket);
  // Waits for the tasks that have begun. No other ever runs.
  void Stop();

 private:
  // Requires mutex_.
  void AddThread();
  void Work();
  void Supervise();

  const int usual_threads_;
  std::atomic<int> borrowed_threads_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable all_busy_;
  std::map<Ticket, std::function<void()>> tasks_;
  uint64_t posted_ = 0;
  uint64_t begun_ = 0;
  int live_threads_ = 0;
  int busy_threads_ = 0;
  bool stopped_ = false;
  // Each joins its thread when it is destroyed.
  std::vector<std::future<void>> threads_;
  std::thread supervisor_;
};

}  // namespace tickwise::service

#endif  // TICKWISE_SERVICE_LOOPS_EXECUTOR_H_
