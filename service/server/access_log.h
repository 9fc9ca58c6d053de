// Writes one line of JSON for each call that ends. It is given no message and no header, so it can
// hold no script and no token. CallGate adds lines from any thread, and a thread of its own writes
// them, so that a full disk or an unread pipe holds up no call.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "service/server/call_record.h"
#include "service/workers/descriptor.h"

namespace tickwise::service {

class AccessLog {
 public:
  // Appends to the file, or for "-" writes to standard output.
  static absl::StatusOr<std::unique_ptr<AccessLog>> Open(std::string path);
  // Writes what is left, unless the reader has stalled.
  ~AccessLog();

  // For after the file was moved away. On failure the old one stays in use.
  absl::Status Reopen();
  void Add(const CallRecord& call, absl::StatusCode code, double seconds);
  uint64_t dropped_lines() const { return dropped_lines_; }

 private:
  explicit AccessLog(std::string path) : path_(std::move(path)) {}

  bool HasWork() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !unwritten_.empty();
  }
  void KeepWriting();
  void WriteLines(int file, std::string_view lines);

  const std::string path_;
  std::atomic<uint64_t> dropped_lines_ = 0;
  std::atomic<bool> stopping_ = false;
  absl::Mutex mutex_;
  std::shared_ptr<const Descriptor> file_ ABSL_GUARDED_BY(mutex_);
  std::string unwritten_ ABSL_GUARDED_BY(mutex_);
  std::thread writer_;
};

}  // namespace tickwise::service
