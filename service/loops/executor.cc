#include "service/loops/executor.h"

#include <system_error>

#include "absl/log/log.h"

namespace tickwise::service {
namespace {

// Several slices' worth. If no task begins for this long, the threads are all in long ones.
constexpr std::chrono::milliseconds kPatience{20};
constexpr int kMaxAddedThreads = 1024;
// gRPC has at least four for its callbacks.
constexpr int kMaxBorrowedThreads = 2;

bool HasEnded(const std::future<void>& thread) {
  return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

Executor::Executor(int threads) : usual_threads_(threads) {
  const std::lock_guard lock(mutex_);
  for (int i = 0; i < threads; ++i) AddThread();
  if (threads > 0) supervisor_ = std::thread(&Executor::Supervise, this);
}

Executor::Ticket Executor::PostAt(SteadyClock::time_point time, std::function<void()> task) {
  std::unique_lock lock(mutex_);
  const Ticket ticket{time, ++posted_};
  const auto place = tasks_.emplace(ticket, std::move(task)).first;
  const bool is_first = place == tasks_.begin();
  lock.unlock();
  if (is_first) changed_.notify_one();
  return ticket;
}

void Executor::RunOrPost(std::function<void()> task) {
  ++borrowed_threads_ <= kMaxBorrowedThreads ? task() : Post(std::move(task));
  --borrowed_threads_;
}

void Executor::Cancel(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  tasks_.erase(ticket);
}

void Executor::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  all_busy_.notify_one();
  if (supervisor_.joinable()) supervisor_.join();
  threads_.clear();
}

void Executor::AddThread() {
  std::erase_if(threads_, HasEnded);
  try {
    // A future would swallow an exception.
    threads_.push_back(std::async(std::launch::async, [this]() noexcept { Work(); }));
    ++live_threads_;
  } catch (const std::system_error& error) {
    LOG_EVERY_N_SEC(WARNING, 10) << "Cannot start a thread for hosted loops: " << error.what();
  }
}

void Executor::Supervise() {
  std::unique_lock lock(mutex_);
  while (true) {
    all_busy_.wait(lock, [this] { return stopped_ || busy_threads_ == live_threads_; });
    if (stopped_) return;
    const uint64_t begun_before = begun_;
    lock.unlock();
    std::this_thread::sleep_for(kPatience);
    lock.lock();
    const bool is_stuck = begun_ == begun_before && busy_threads_ == live_threads_;
    if (is_stuck && live_threads_ < usual_threads_ + kMaxAddedThreads) AddThread();
  }
}

void Executor::Work() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    if (tasks_.empty()) {
      changed_.wait(lock);
    } else if (const auto due = tasks_.begin()->first.first; due > SteadyClock::now()) {
      changed_.wait_until(lock, due);
    } else {
      std::function<void()> task = std::move(tasks_.extract(tasks_.begin()).mapped());
      // Another thread must take over the watch for the next task.
      if (!tasks_.empty()) changed_.notify_one();
      ++begun_;
      if (++busy_threads_ == live_threads_) all_busy_.notify_one();
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      --busy_threads_;
      const bool another_is_idle = live_threads_ - busy_threads_ > 1;
      if (live_threads_ > usual_threads_ && another_is_idle) break;
    }
  }
  --live_threads_;
  // This one may have been about to watch for a task that its last one posted.
  changed_.notify_one();
}

}  // namespace tickwise::service
