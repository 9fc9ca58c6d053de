// A cache of coroutine frames, one of each size, which saves a malloc for each of the few Tasks
// that every iteration of a loop starts. Only Task calls it, and each thread has its own.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace tickwise::engine {

class SpareFrames {
 public:
  static SpareFrames& OfThisThread() {
    thread_local SpareFrames frames;
    return frames;
  }

  SpareFrames(const SpareFrames&) = delete;
  SpareFrames& operator=(const SpareFrames&) = delete;

  void* Take(size_t size) {
    void* spare = IsKept(size) ? std::exchange(by_size_[size / kGrain], nullptr) : nullptr;
    return spare != nullptr ? spare : ::operator new(size);
  }

  void GiveBack(void* frame, size_t size) {
    if (IsKept(size) && by_size_[size / kGrain] == nullptr) {
      by_size_[size / kGrain] = frame;
    } else {
      ::operator delete(frame);
    }
  }

 private:
  static constexpr size_t kGrain = alignof(void*);
#ifdef __SANITIZE_ADDRESS__
  // Reuse would hide the use of a frame that is gone.
  static constexpr size_t kLargest = 0;
#else
  static constexpr size_t kLargest = 512;
#endif

  SpareFrames() = default;
  ~SpareFrames() {
    for (void* frame : by_size_) ::operator delete(frame);
  }

  static constexpr bool IsKept(size_t size) { return size <= kLargest && size % kGrain == 0; }

  std::array<void*, kLargest / kGrain + 1> by_size_{};
};

}  // namespace tickwise::engine
