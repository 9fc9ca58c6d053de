// Keeps a few idle workers, since starting one costs far more than most scripts. The worker runner
// takes one for each call. No call waits here for another: Admission bounds how many run at once.
// Thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "service/workers/worker.h"

namespace tickwise::service {

class WorkerPool {
 public:
  // An idle worker that is still alive, or else a new one.
  absl::StatusOr<std::unique_ptr<Worker>> Take(uint64_t memory_bytes,
                                               MessageSocket::KeepWaiting keep_waiting);
  // Keeps the worker unless it has grown large. Requires that its last call reached its end.
  void Return(std::unique_ptr<Worker> worker);

 private:
  std::unique_ptr<Worker> TakeIdle();

  absl::Mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tickwise::service
