#include "service/executor.h"

namespace tickwise {

Executor::Executor(int threads) {
  while (std::ssize(threads_) < threads) threads_.emplace_back(&Executor::Work, this);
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
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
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
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
    }
  }
}

}  // namespace tickwise
