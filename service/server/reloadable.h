// A setting that a reload replaces while gRPC's threads read it. Thread-safe.
#pragma once

#include <memory>
#include <utility>

#include "absl/synchronization/mutex.h"

namespace tickwise::service {

template <typename T>
class Reloadable {
 public:
  // Null until it is set.
  std::shared_ptr<const T> Get() const {
    const absl::MutexLock lock(mutex_);
    return value_;
  }

  void Set(std::shared_ptr<const T> value) {
    const absl::MutexLock lock(mutex_);
    value_ = std::move(value);
  }

 private:
  mutable absl::Mutex mutex_;
  std::shared_ptr<const T> value_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tickwise::service
