// Adds up the memory of hosted loops, by their own estimates: one identity's, or the whole
// server's. As it fills, loops first drop their histories and then keep fewer events, then new work
// is refused, and at last a loop that still grows is ended. Each loop, and each search of a
// scenario, reports through its shares. Thread-safe.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "service/convert/errors.h"
#include "service/limits.h"

namespace tickwise::service {

class LoopMemory {
 public:
  // A part of the total, which counts until it is destroyed.
  class Share {
   public:
    explicit Share(LoopMemory& memory) : memory_(memory) {}
    Share(const Share&) = delete;
    ~Share() { Set(0); }
    void Set(size_t bytes) { memory_.Add(bytes - std::exchange(bytes_, bytes)); }

   private:
    LoopMemory& memory_;
    size_t bytes_ = 0;
  };

  explicit LoopMemory(const Limits& limits)
      : limit_(limits.max_loop_memory_bytes), max_loops_(limits.max_loops) {}
  // One identity's part of `whole`. Each answer is the stricter of the two.
  LoopMemory(LoopMemory& whole, uint64_t quota_bytes, uint64_t quota_loops)
      : whole_(&whole),
        limit_(quota_bytes),
        max_loops_(std::clamp<uint64_t>(quota_loops, 1, whole.max_loops_)) {}

  uint64_t used() const { return used_; }
  // What one loop may spend on past events.
  size_t event_allowance() const { return AllowanceUntil(2); }
  // What one loop may spend on its history, which gives way well before its events do.
  size_t history_allowance() const { return AllowanceUntil(4); }
  absl::Status Admit(size_t bytes) const {
    if (used_ + bytes > limit_ - limit_ / 8) return OwnRefusal();
    return whole_ == nullptr ? absl::OkStatus() : whole_->Admit(bytes);
  }
  bool exhausted() const { return used_ > limit_ || (whole_ != nullptr && whole_->exhausted()); }
  absl::Status Refusal() const {
    return whole_ == nullptr || used_ > limit_ ? OwnRefusal() : whole_->Refusal();
  }

 private:
  // A decrease wraps around.
  void Add(uint64_t bytes) {
    used_ += bytes;
    if (whole_ != nullptr) whole_->Add(bytes);
  }
  // Ample until one of so many parts of the limit is used.
  size_t AllowanceUntil(uint64_t parts) const {
    const size_t own = used_ < limit_ / parts ? limit_ / 16 : limit_ / 4 / max_loops_;
    return whole_ == nullptr ? own : std::min(own, whole_->AllowanceUntil(parts));
  }
  absl::Status OwnRefusal() const {
    return whole_ == nullptr ? OverLimit("max-loop-memory-bytes", limit_,
                                         "hosted loops have used up their memory")
                             : OverLimit("quota-loop-memory-bytes", limit_,
                                         "your hosted loops have used up their memory");
  }

  LoopMemory* const whole_ = nullptr;
  const uint64_t limit_;
  const uint64_t max_loops_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace tickwise::service
