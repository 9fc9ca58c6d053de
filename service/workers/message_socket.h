// Protobuf messages between the server and a worker, over a stream socket, each after its length as
// 4 bytes in the machine's order. The peer is not trusted: it may stop anywhere or send anything.
// One thread at a time may use each end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "google/protobuf/message_lite.h"
#include "service/workers/descriptor.h"

namespace tickwise::service {

class MessageSocket {
 public:
  enum class Outcome : uint8_t { kDone, kGaveUp, kClosed, kMalformed };
  // Asked at the start and every few milliseconds whether to go on.
  using KeepWaiting = absl::FunctionRef<bool()>;

  MessageSocket(Descriptor socket, size_t max_received_bytes)
      : socket_(std::move(socket)), max_received_bytes_(max_received_bytes) {}

  // After any outcome but kDone, nothing more can be sent.
  Outcome Send(const google::protobuf::MessageLite& message, KeepWaiting keep_waiting);
  // Can be called again after kGaveUp.
  Outcome Receive(google::protobuf::MessageLite& message, KeepWaiting keep_waiting);

  // These two wait without waking, for as long as it takes.
  Outcome Send(const google::protobuf::MessageLite& message);
  Outcome Receive(google::protobuf::MessageLite& message);

  // Keeps a message, to go out before the next one that is sent. After false, for a message that
  // is too large, nothing more can be sent.
  bool Queue(const google::protobuf::MessageLite& message);

  // How long to wait between two uses of KeepWaiting, from the next on. At least a millisecond.
  void AskEvery(absl::Duration interval);

  // Whether the peer is there and has sent nothing that is unread.
  bool IsOpenAndIdle() const;

 private:
  Outcome Send(const google::protobuf::MessageLite& message, KeepWaiting keep_waiting, bool asks);
  Outcome Receive(google::protobuf::MessageLite& message, KeepWaiting keep_waiting, bool asks);
  bool Await(int16_t event, int wait_ms) const;

  Descriptor socket_;
  size_t max_received_bytes_;
  int ask_interval_ms_ = 10;
  std::string unread_;
  std::string unsent_;
};

}  // namespace tickwise::service
