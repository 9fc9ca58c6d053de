#include "service/workers/worker_pool.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace tickwise::service {
namespace {

constexpr size_t kMaxIdleWorkers = 32;
constexpr uint64_t kMaxIdleBytes = 128 << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Worker>> WorkerPool::Take(const std::string& identity,
                                                         uint64_t memory_bytes) {
  while (std::unique_ptr<Worker> worker = TakeIdle(identity)) {
    if (worker->memory_bytes() == memory_bytes && worker->IsUsable()) return worker;
  }
  return Worker::Start(Worker::Origin::kSpawned, memory_bytes);
}

void WorkerPool::Return(const std::string& identity, std::unique_ptr<Worker> worker) {
  if (worker->ResidentBytes() > kMaxIdleBytes) return;
  // Ended once the lock is free.
  std::unique_ptr<Worker> surplus;
  const absl::MutexLock lock(mutex_);
  idle_.push_back({identity, std::move(worker)});
  if (idle_.size() <= kMaxIdleWorkers) return;
  // The longest unused of those whose identity has the most.
  const auto least_needed = std::ranges::max_element(idle_, {}, [this](const Idle& one) {
    mutex_.AssertHeld();
    return std::ranges::count(idle_, one.identity, &Idle::identity);
  });
  surplus = std::move(least_needed->worker);
  idle_.erase(least_needed);
}

void WorkerPool::KeepSpare(uint64_t memory_bytes) {
  {
    const absl::MutexLock lock(mutex_);
    if (spare_ != nullptr) return;
  }
  absl::StatusOr<std::unique_ptr<Worker>> worker =
      Worker::Start(Worker::Origin::kSpawned, memory_bytes);
  const absl::MutexLock lock(mutex_);
  if (worker.ok() && spare_ == nullptr) spare_ = *std::move(worker);
}

std::unique_ptr<Worker> WorkerPool::TakeIdle(const std::string& identity) {
  const absl::MutexLock lock(mutex_);
  const auto last = std::ranges::find(idle_.rbegin(), idle_.rend(), identity, &Idle::identity);
  if (last == idle_.rend()) return std::move(spare_);
  std::unique_ptr<Worker> worker = std::move(last->worker);
  idle_.erase(last.base() - 1);
  return worker;
}

}  // namespace tickwise::service
