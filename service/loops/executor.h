// A pool of threads that runs tasks in the order in which they fall due. Streams and wall-clock
// loops post their work here a slice at a time, so a loop that waits holds no thread. One callback
// cannot be cut into slices, so while long tasks hold every thread, more are added. Thread-safe.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <thread>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"

namespace tickwise::service {

using SteadyClock = std::chrono::steady_clock;

class Executor {
 public:
  using TaskId = std::pair<SteadyClock::time_point, uint64_t>;

  // Keeps this many threads. With none, no posted task ever runs.
  explicit Executor(int threads);
  ~Executor() { Stop(); }

  void Post(std::function<void()> task) { PostAt(SteadyClock::now(), std::move(task)); }
  TaskId PostAt(SteadyClock::time_point time, std::function<void()> task);
  // Runs the task on the caller's thread, which is quicker, unless a few callers already do. So
  // gRPC's pool always has threads left, however long the tasks are.
  void RunOrPost(std::function<void()> task);
  // Has no effect on a task that has begun.
  void Cancel(const TaskId& id);
  // Waits for the tasks that have begun. No other ever runs.
  void Stop();

 private:
  void AddThread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Work();
  void Supervise();

  const int usual_threads_;
  std::atomic<int> borrowed_threads_ = 0;

  absl::Mutex mutex_;
  absl::CondVar changed_;
  absl::CondVar all_busy_;
  std::map<TaskId, std::function<void()>> tasks_ ABSL_GUARDED_BY(mutex_);
  uint64_t posted_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t begun_ ABSL_GUARDED_BY(mutex_) = 0;
  int live_threads_ ABSL_GUARDED_BY(mutex_) = 0;
  int busy_threads_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
  // Each joins its thread when it is destroyed.
  std::vector<std::future<void>> threads_ ABSL_GUARDED_BY(mutex_);
  std::thread supervisor_;
};

}  // namespace tickwise::service
