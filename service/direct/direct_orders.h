// Hands OrderService's calls to the runner that a server uses, under a server's default limits, for
// a process that is its own only client. The local commands use it, and so need not load gRPC. A
// call works on its caller's thread. Thread-safe.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/process_memory.h"
#include "google/protobuf/message_lite.h"

namespace tickwise::service {

class OrderRunner;

class DirectOrders {
 public:
  // Gets each response. Returning false ends the call with CANCELLED.
  using OnResponse = absl::FunctionRef<bool(const google::protobuf::MessageLite&)>;

  // See ServerOptions::fork_first_worker.
  explicit DirectOrders(bool fork_first_worker);
  ~DirectOrders();

  // `method` is gRPC's name for it, such as "/tickwise.v1.OrderService/Run".
  absl::Status Call(std::string_view method, const google::protobuf::MessageLite& request,
                    OnResponse on_response);

  // Ends the calls under way, and all later ones, with CANCELLED.
  void CancelCalls() { cancelled_ = true; }

 private:
  const std::unique_ptr<OrderRunner> runner_;
  const base::ProcessMemory memory_{"self"};
  std::atomic<bool> cancelled_ = false;
};

}  // namespace tickwise::service
