#include "engine/world/operation_queue.h"

#include <cstddef>

namespace tickwise::engine {

OperationId OperationQueue::Start(const Operation& operation, Micros now) {
  const OperationId id = next_id_++;
  entries_.emplace(id, Entry{.operation = operation, .finish = std::nullopt});
  if (!operation.latency) return id;
  if (operation.kind != Operation::Kind::kPoolJob) {
    FinishAt(id, now + *operation.latency);
    return id;
  }
  RunPoolUntil(now);
  if (on_threads_.size() < kPoolThreads) {
    Occupy(id, now);
  } else {
    waiting_.insert(id);
  }
  return id;
}

void OperationQueue::Complete(OperationId id, Micros now) {
  RunPoolUntil(now);
  const auto entry = entries_.find(id);
  if (entry == entries_.end()) return;
  if (const std::optional<Micros> finish = entry->second.finish) {
    if (*finish <= now) return;
    finishing_.erase({*finish, id});
    if (on_threads_.erase({*finish, id}) > 0) on_threads_.emplace(now, id);
  }
  waiting_.erase(id);
  FinishAt(id, now);
}

std::optional<Micros> OperationQueue::NextFinish() const {
  if (finishing_.empty()) return std::nullopt;
  return finishing_.begin()->first;
}

void OperationQueue::TakeFinished(Micros now, std::vector<OperationId>& ready) {
  RunPoolUntil(now);
  std::optional<size_t> end_of_pool_jobs;
  while (!finishing_.empty() && finishing_.begin()->first <= now) {
    const OperationId id = finishing_.begin()->second;
    finishing_.erase(finishing_.begin());
    size_t place = ready.size();
    if (entries_.extract(id).mapped().operation.kind == Operation::Kind::kPoolJob) {
      place = end_of_pool_jobs.value_or(place);
      end_of_pool_jobs = place + 1;
    }
    ready.insert(ready.begin() + static_cast<std::ptrdiff_t>(place), id);
  }
}

void OperationQueue::FinishAt(OperationId id, Micros time) {
  entries_.at(id).finish = time;
  finishing_.emplace(time, id);
}

void OperationQueue::RunPoolUntil(Micros now) {
  while (!on_threads_.empty() && on_threads_.begin()->first <= now) {
    const Micros freed = on_threads_.begin()->first;
    on_threads_.erase(on_threads_.begin());
    if (!waiting_.empty()) Occupy(waiting_.extract(waiting_.begin()).value(), freed);
  }
}

void OperationQueue::Occupy(OperationId id, Micros now) {
  const Micros finish = now + entries_.at(id).operation.latency.value_or(Micros(0));
  FinishAt(id, finish);
  on_threads_.emplace(finish, id);
}

}  // namespace tickwise::engine
