// What carries a Client's calls: gRPC, or for a local command a direct call of the handlers. Only
// Client calls it, from any number of threads, and each call blocks its thread.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "clients/cpp/client.h"
#include "google/protobuf/message_lite.h"

namespace tickwise {

class Transport {
 public:
  using Message = google::protobuf::MessageLite;

  // What a call has beside its message.
  struct Call {
    // Such as "/tickwise.v1.OrderService/Run".
    std::string method;
    std::string routing_key = "";
    // On top of the connection's timeout.
    absl::Duration extra_time = absl::ZeroDuration();
  };

  virtual ~Transport() = default;

  virtual absl::Status Unary(const Call& call, const Message& request, Message& response) = 0;

  // Each message has the type of `buffer`, which the transport may read it into.
  virtual absl::Status Stream(const Call& call, const Message& request, Message& buffer,
                              Client::OnMessage<Message> on_message) = 0;

  // Sends `opening`, and then the result of each invocation.
  virtual absl::Status Attach(const Call& call, const v1::AttachRequest& opening,
                              const Client::OnInvocation& on_invocation,
                              Client::OnMessage<v1::AttachResponse> on_message) = 0;

  // As Client::CancelCalls.
  virtual void CancelCalls() = 0;
};

}  // namespace tickwise
