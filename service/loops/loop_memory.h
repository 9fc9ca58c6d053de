// Adds up the memory of all hosted loops, by their own estimates. As it fills, loops first drop
// their histories and then keep fewer events, then new work is refused, and at last a loop that
// still grows is ended. Each loop, and each search of a scenario, reports through its shares.
// Thread-safe.
#pragma once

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
    void Set(size_t bytes) { memory_.used_ += bytes - std::exchange(bytes_, bytes); }

   private:
    LoopMemory& memory_;
    size_t bytes_ = 0;
  };

  explicit LoopMemory(const Limits& limits)
      : limit_(limits.max_loop_memory_bytes), max_loops_(limits.max_loops) {}

  uint64_t used() const { return used_; }
  // What one loop may spend on past events.
  size_t event_allowance() const {
    return used_ < limit_ / 2 ? limit_ / 16 : limit_ / 4 / max_loops_;
  }
  // What one loop may spend on its history, which gives way well before its events do.
  size_t history_allowance() const {
    return used_ < limit_ / 4 ? limit_ / 16 : limit_ / 4 / max_loops_;
  }
  absl::Status Admit(size_t bytes) const {
    return used_ + bytes <= limit_ - limit_ / 8 ? absl::OkStatus() : Refusal();
  }
  bool exhausted() const { return used_ > limit_; }
  absl::Status Refusal() const {
    return OverLimit("max-loop-memory-bytes", limit_, "hosted loops have used up their memory");
  }

 private:
  const uint64_t limit_;
  const uint64_t max_loops_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace tickwise::service
