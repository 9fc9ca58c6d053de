// Counts the calls that can last, each kind against its own limit and its caller's quota, so that
// none crowds out another or the short calls. A call over either is refused, not queued. The gRPC
// handlers enter before they work, and the server drains it to shut down. Thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "service/limits.h"
#include "service/quotas.h"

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

  Admission(const Limits& limits, const Quotas& quotas) : limits_(limits), quotas_(quotas) {}

  absl::StatusOr<Slot> Enter(Kind kind, const std::string& identity);
  // The calls that count against the same limit as `kind`. Both kinds of stream share one.
  uint64_t count(Kind kind) const;
  // Has each identity that has ever entered.
  std::map<std::string, uint64_t> CountByIdentity(Kind kind) const;

  // From now on runs, searches and new loops are sent elsewhere. Waits up to `grace` for the calls
  // that end by themselves.
  void Drain(absl::Duration grace);
  // UNAVAILABLE while draining.
  absl::Status CheckOpen() const;

  // Fails if this process has more memory than it may. Too slow to call at every step.
  absl::Status CheckMemory() const;

 private:
  struct Counts {
    uint64_t& Of(Kind kind) { return by_kind.at(static_cast<size_t>(kind)); }
    uint64_t AgainstLimitOf(Kind kind) const;

    std::array<uint64_t, 4> by_kind = {};
  };

  absl::Status CheckRoom(Kind kind, const std::string& identity, const Counts& own)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool IsDrained() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Limits& limits_;
  const Quotas& quotas_;
  mutable absl::Mutex mutex_;
  Counts all_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Counts> by_identity_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> draining_ = false;
};

// What a stopping server answers.
absl::Status ShuttingDown();

// The memory that this process holds now.
uint64_t ResidentBytes();

}  // namespace tickwise::service
