#ifndef TICKWISE_SERVICE_SERVER_ADMISSION_H_
#define TICKWISE_SERVICE_SERVER_ADMISSION_H_

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/limits.h"

namespace tickwise::service {

// Counts the calls that can last, each kind against its own limit, so that none crowds out another
// or the short calls. A call over the limit is refused, not queued. Thread-safe.
class Admission {
 public:
  enum class Kind : uint8_t {
    kRun,
    kSearch,
    kAdvance,
    // WatchEvents and Attach, which do not end by themselves.
    kOpenEnded,
  };
  // Gives up its place when the last copy goes.
  using Place = std::shared_ptr<void>;

  explicit Admission(const Limits& limits) : limits_(limits) {}

  absl::StatusOr<Place> Enter(Kind kind);
  uint64_t count(Kind kind) const;

  // From now on runs, searches and new loops are sent elsewhere. Waits up to `grace` for the calls
  // that end by themselves.
  void Drain(absl::Duration grace);
  // UNAVAILABLE while draining.
  absl::Status CheckOpen() const;

  // Fails if this process has more memory than it may. Too slow to call at every step.
  absl::Status CheckMemory() const;

 private:
  uint64_t& Count(Kind kind) { return counts_.at(static_cast<size_t>(kind)); }
  absl::Status CheckRoom(Kind kind);

  const Limits& limits_;
  mutable std::mutex mutex_;
  std::condition_variable left_;
  std::array<uint64_t, 4> counts_ = {};
  std::atomic<bool> draining_ = false;
};

// The memory that this process holds now.
uint64_t ResidentBytes();

}  // namespace tickwise::service

#endif  // TICKWISE_SERVICE_SERVER_ADMISSION_H_
