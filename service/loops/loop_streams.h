// The logic of LoopService's streaming calls, without gRPC. StreamReactor hands a stream each
// request with Receive, and asks for a message with Next whenever the last one has gone out. So a
// slow reader holds back only its own stream, and a stream that waits holds no thread. One thread
// at a time may call a stream, which takes its loop's lock itself.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "service/loops/caller.h"
#include "service/loops/loop_registry.h"
#include "service/loops/loop_session.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

// What a stream's Next has produced.
enum class Flow : uint8_t {
  kMessage,
  kLastMessage,
  // These three have no message: ask again soon, ask again when woken, and end the call.
  kAgain,
  kWait,
  kEnd,
};

class LoopStream {
 public:
  // `wake` may be called from any thread, and must not wait for the stream.
  LoopStream(LoopRegistry& loops, Caller caller, std::function<void()> wake)
      : loops_(loops), caller_(std::move(caller)), listener_{std::move(wake)} {}
  virtual ~LoopStream();
  LoopStream(const LoopStream&) = delete;
  LoopStream& operator=(const LoopStream&) = delete;

  // Whether Next would return without running the loop.
  virtual bool AwaitsClient() const { return false; }

 protected:
  static constexpr uint64_t kNoLastSequence = std::numeric_limits<uint64_t>::max();

  static absl::Status LeftUnfinished() {
    return absl::AbortedError("this advance was left unfinished, and a later one has begun");
  }

  absl::Status Open(const std::string& loop_id);
  bool is_open() const { return session_ != nullptr; }
  LoopSession& session() const { return *session_; }
  TimedMutex& mutex() const ABSL_LOCK_RETURNED(session().mutex()) { return session().mutex(); }
  RecordedLoop& loop() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex()) { return session().loop(); }
  const LoopListener& listener() const { return listener_; }

  void ReadAfter(uint64_t sequence) { cursor_ = sequence; }
  // Adds the next events. With `advance`, only its own, and runs the loop if none are left; gives
  // whether the loop could run on.
  absl::StatusOr<bool> ReadEvents(const AdvanceState* advance, Events& events)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  bool HasReadAll(const AdvanceState* advance) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  // For a wall-clock loop that has ended.
  v1::Stop DescribeEnd() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());

 private:
  LoopRegistry& loops_;
  const Caller caller_;
  const LoopListener listener_;
  std::shared_ptr<LoopSession> session_;
  // The sequence number of the last event sent.
  uint64_t cursor_ = 0;
};

class WatchStream : public LoopStream {
 public:
  using LoopStream::LoopStream;

  absl::Status Receive(const v1::WatchEventsRequest& request);
  absl::StatusOr<Flow> Next(v1::WatchEventsResponse& response);
};

class AdvanceStream : public LoopStream {
 public:
  using LoopStream::LoopStream;

  absl::Status Receive(const v1::AdvanceRequest& request);
  absl::StatusOr<Flow> Next(v1::AdvanceResponse& response);

 private:
  std::shared_ptr<AdvanceState> advance_;
};

class AttachStream : public LoopStream {
 public:
  using LoopStream::LoopStream;

  absl::Status Receive(const v1::AttachRequest& request);
  // The client will send no more. The stream ends when it would have to.
  void EndInput() { input_ended_ = true; }
  bool AwaitsClient() const override { return awaits_result_; }
  absl::StatusOr<Flow> Next(v1::AttachResponse& response);

 private:
  absl::Status TakeOver(const v1::AttachRequest& request) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  absl::Status CheckAttached() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  // Gives whether it took up an earlier advance with the same request id.
  absl::StatusOr<bool> BeginAdvance(const v1::AttachRequest& request)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  // The due callback, if it is the client's.
  std::optional<v1::Invocation> DueInvocation() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  absl::Status TakeResult(const v1::CallbackResult& result) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  // Adds what follows the events, if anything does.
  void WriteStep(v1::AttachResponse& response) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());

  // The first message, until it is sent.
  std::optional<v1::Attached> attached_message_;
  std::shared_ptr<AdvanceState> advance_;
  bool awaits_result_ = false;
  bool input_ended_ = false;
};

}  // namespace tickwise::service
