// Counts the calls that can last, each kind against its own limit, so that none crowds out another
// or the short calls. A call over the limit is refused, not queued. The gRPC handlers enter before
// they work, and the server drains it to shut down. Thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "service/limits.h"

namespace tickwise::service {

class Admission {
 public:
  enum class Kind : uint8_t {
    kRun,
    kSearch,
    kAdvance,
    // WatchEvents and Attach, which do not end by themselves.
    kOpenEnded,
  };
  // One call, which is counted until the last copy is destroyed.
  using Slot = std::shared_ptr<void>;

  explicit Admission(const Limits& limits) : limits_(limits) {}

  absl::StatusOr<Slot> Enter(Kind kind);
  uint64_t count(Kind kind) const;

  // From now on runs, searches and new loops are sent elsewhere. Waits up to `grace` for the calls
  // that end by themselves.
  void Drain(absl::Duration grace);
  // UNAVAILABLE while draining.
  absl::Status CheckOpen() const;

  // Fails if this process has more memory than it may. Too slow to call at every step.
  absl::Status CheckMemory() const;

 private:
  uint64_t& Count(Kind kind) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return counts_.at(static_cast<size_t>(kind));
  }
  absl::Status CheckRoom(Kind kind) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool IsDrained() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Limits& limits_;
  mutable absl::Mutex mutex_;
  std::array<uint64_t, 4> counts_ ABSL_GUARDED_BY(mutex_) = {};
  std::atomic<bool> draining_ = false;
};

// The memory that this process holds now.
uint64_t ResidentBytes();

}  // namespace tickwise::service
