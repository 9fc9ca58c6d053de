#include "service/loops/executor.h"

#include <system_error>

#include "absl/log/log.h"

namespace tickwise::service {
namespace {

// The time of several slices. If no task begins for this long, every thread is in a long callback.
constexpr std::chrono::milliseconds kStuckAfter{20};
constexpr int kMaxAddedThreads = 1024;
// gRPC has at least four for its callbacks.
constexpr int kMaxBorrowedThreads = 2;

bool HasEnded(const std::future<void>& thread) {
  return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

Executor::Executor(int threads) : usual_threads_(threads) {
  const absl::MutexLock lock(mutex_);
  for (int i = 0; i < threads; ++i) AddThread();
  if (threads > 0) supervisor_ = std::thread(&Executor::Supervise, this);
}

Executor::TaskId Executor::PostAt(SteadyClock::time_point time, std::function<void()> task) {
  absl::ReleasableMutexLock lock(mutex_);
  const TaskId id{time, ++posted_};
  const auto place = tasks_.emplace(id, std::move(task)).first;
  const bool is_first = place == tasks_.begin();
  lock.Release();
  if (is_first) changed_.Signal();
  return id;
}

void Executor::RunOrPost(std::function<void()> task) {
  ++borrowed_threads_ <= kMaxBorrowedThreads ? task() : Post(std::move(task));
  --borrowed_threads_;
}

void Executor::Cancel(const TaskId& id) {
  const absl::MutexLock lock(mutex_);
  tasks_.erase(id);
}

void Executor::Stop() {
  // Destroyed last, which joins the threads once the lock is free.
  std::vector<std::future<void>> threads;
  {
    const absl::MutexLock lock(mutex_);
    stopped_ = true;
    threads.swap(threads_);
  }
  changed_.SignalAll();
  all_busy_.Signal();
  if (supervisor_.joinable()) supervisor_.join();
}

void Executor::AddThread() {
  std::erase_if(threads_, HasEnded);
  try {
    // noexcept, so that an exception ends the process and is not kept in the future.
    threads_.push_back(std::async(std::launch::async, [this]() noexcept { Work(); }));
    ++live_threads_;
  } catch (const std::system_error& error) {
    LOG_EVERY_N_SEC(WARNING, 10) << "Cannot start a thread for hosted loops: " << error.what();
  }
}

void Executor::Supervise() {
  const absl::MutexLock lock(mutex_);
  while (true) {
    while (!stopped_ && busy_threads_ != live_threads_) all_busy_.Wait(&mutex_);
    if (stopped_) return;
    const uint64_t begun_before = begun_;
    mutex_.unlock();
    std::this_thread::sleep_for(kStuckAfter);
    mutex_.lock();
    const bool is_stuck = !stopped_ && begun_ == begun_before && busy_threads_ == live_threads_;
    if (is_stuck && live_threads_ < usual_threads_ + kMaxAddedThreads) AddThread();
  }
}

void Executor::Work() {
  const absl::MutexLock lock(mutex_);
  while (!stopped_) {
    if (tasks_.empty()) {
      changed_.Wait(&mutex_);
    } else if (const auto due = tasks_.begin()->first.first; due > SteadyClock::now()) {
      changed_.WaitWithTimeout(&mutex_, absl::FromChrono(due - SteadyClock::now()));
    } else {
      std::function<void()> task = std::move(tasks_.extract(tasks_.begin()).mapped());
      // Another thread must now wait for the next task to fall due.
      if (!tasks_.empty()) changed_.Signal();
      ++begun_;
      if (++busy_threads_ == live_threads_) all_busy_.Signal();
      mutex_.unlock();
      std::exchange(task, nullptr)();
      mutex_.lock();
      --busy_threads_;
      const bool another_is_idle = live_threads_ - busy_threads_ > 1;
      if (live_threads_ > usual_threads_ && another_is_idle) break;
    }
  }
  --live_threads_;
  // This thread's last task may have posted another, for which some thread must wait.
  changed_.Signal();
}

}  // namespace tickwise::service
