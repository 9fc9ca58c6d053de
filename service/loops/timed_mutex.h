// A hosted loop's lock. Unlike absl::Mutex it can be waited for up to a deadline, and unlike
// std::timed_mutex it is visible to Clang's -Wthread-safety. Any thread may take it.
#pragma once

#include <chrono>
#include <mutex>

#include "absl/base/thread_annotations.h"

namespace tickwise::service {

class ABSL_LOCKABLE TimedMutex {
 public:
  class ABSL_SCOPED_LOCKABLE Lock {
   public:
    explicit Lock(TimedMutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : guard_(mutex.mutex_) {}
    ~Lock() ABSL_UNLOCK_FUNCTION() = default;

   private:
    const std::lock_guard<std::timed_mutex> guard_;
  };

  bool TryLockUntil(std::chrono::steady_clock::time_point deadline)
      ABSL_EXCLUSIVE_TRYLOCK_FUNCTION(true) {
    return mutex_.try_lock_until(deadline);
  }
  void Unlock() ABSL_UNLOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS { mutex_.unlock(); }

 private:
  std::timed_mutex mutex_;
};

}  // namespace tickwise::service
