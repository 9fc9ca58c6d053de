// Keeps a few idle workers, since starting one costs far more than most scripts. A worker serves
// only one identity, so nobody can use up the others' workers, or leave anything in one. The worker
// runner takes one for each call. Thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "service/workers/worker.h"

namespace tickwise::service {

class WorkerPool {
 public:
  // An idle worker that is still alive, or else a new one, which may still be starting.
  absl::StatusOr<std::unique_ptr<Worker>> Take(const std::string& identity, uint64_t memory_bytes);
  // Keeps the worker unless it has grown large. Requires that its last call reached its end.
  void Return(const std::string& identity, std::unique_ptr<Worker> worker);
  // Starts a worker for whoever next has none, unless there is one. On a busy machine that takes
  // several times as long as a small script.
  void KeepSpare(uint64_t memory_bytes);

 private:
  struct Idle {
    std::string identity;
    std::unique_ptr<Worker> worker;
  };

  // The spare, if the identity has no other.
  std::unique_ptr<Worker> TakeIdle(const std::string& identity);

  absl::Mutex mutex_;
  // The longest unused is first.
  std::vector<Idle> idle_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<Worker> spare_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tickwise::service
