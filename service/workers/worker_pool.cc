#include "service/workers/worker_pool.h"

#include <cstddef>
#include <utility>

namespace tickwise::service {
namespace {

constexpr size_t kMaxIdleWorkers = 16;
constexpr uint64_t kMaxIdleBytes = 128 << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Worker>> WorkerPool::Take(uint64_t memory_bytes,
                                                         MessageSocket::KeepWaiting keep_waiting) {
  while (std::unique_ptr<Worker> worker = TakeIdle()) {
    if (worker->memory_bytes() == memory_bytes && worker->socket().IsOpenAndIdle()) return worker;
  }
  return Worker::Start(Worker::Origin::kSpawned, memory_bytes, keep_waiting);
}

void WorkerPool::Return(std::unique_ptr<Worker> worker) {
  if (worker->ResidentBytes() > kMaxIdleBytes) return;
  const absl::MutexLock lock(mutex_);
  if (idle_.size() < kMaxIdleWorkers) idle_.push_back(std::move(worker));
}

std::unique_ptr<Worker> WorkerPool::TakeIdle() {
  const absl::MutexLock lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

}  // namespace tickwise::service
