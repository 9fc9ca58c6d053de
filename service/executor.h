#ifndef TICKWISE_SERVICE_EXECUTOR_H_
#define TICKWISE_SERVICE_EXECUTOR_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace tickwise {

using SteadyClock = std::chrono::steady_clock;

// A fixed number of threads that run short tasks in the order in which they fall due. Hosted loops
// run here a slice at a time, so a loop that waits holds no thread. Thread-safe.
class Executor {
 public:
  using Ticket = std::pair<SteadyClock::time_point, uint64_t>;

  explicit Executor(int threads);
  ~Executor() { Stop(); }

  void Post(std::function<void()> task) { PostAt(SteadyClock::now(), std::move(task)); }
  Ticket PostAt(SteadyClock::time_point time, std::function<void()> task);
  // Has no effect on a task that has begun.
  void Cancel(const Ticket& ticket);
  // Waits for the tasks that have begun. No other ever runs.
  void Stop();

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Ticket, std::function<void()>> tasks_;
  uint64_t posted_ = 0;
  bool stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tickwise

#endif  // TICKWISE_SERVICE_EXECUTOR_H_
