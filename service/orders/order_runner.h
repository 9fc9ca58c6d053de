// The work of Run, Explore, Check and Prove, without gRPC: in this process, or in a confined
// worker. OrderService calls a runner on each call's own thread, many at once. The last message of
// a call that succeeds has the result.
#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/limits.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::service {

// What a call has beside its request.
struct OrderCall {
  Limits limits;
  // The work ends with a proper result a little before this.
  absl::Time deadline = absl::InfiniteFuture();
  // Polled every few milliseconds. Once it is true the call fails with CANCELLED.
  std::function<bool()> cancelled = [] { return false; };
  // If set, receives a function that sends the unsent output. A stuck worker calls it as it exits.
  std::function<void()>* flush = nullptr;
  // Whose share of the cores and the workers it uses.
  std::string identity = "";
};

// Sends one message, and blocks while the reader is slow. False if the reader has gone.
template <typename Response>
using Sink = std::function<bool(const Response&)>;

class OrderRunner {
 public:
  virtual ~OrderRunner() = default;

  virtual absl::Status Run(const v1::RunRequest& request, const OrderCall& call,
                           const Sink<v1::RunResponse>& sink) = 0;
  virtual absl::Status Explore(const v1::ExploreRequest& request, const OrderCall& call,
                               const Sink<v1::ExploreResponse>& sink) = 0;
  virtual absl::StatusOr<v1::CheckResponse> Check(const v1::CheckRequest& request,
                                                  const OrderCall& call) = 0;
  virtual absl::StatusOr<v1::ProveResponse> Prove(const v1::ProveRequest& request,
                                                  const OrderCall& call) = 0;
};

// Works on the calling thread, and keeps no state.
class LocalOrderRunner final : public OrderRunner {
 public:
  absl::Status Run(const v1::RunRequest& request, const OrderCall& call,
                   const Sink<v1::RunResponse>& sink) override;
  absl::Status Explore(const v1::ExploreRequest& request, const OrderCall& call,
                       const Sink<v1::ExploreResponse>& sink) override;
  absl::StatusOr<v1::CheckResponse> Check(const v1::CheckRequest& request,
                                          const OrderCall& call) override;
  absl::StatusOr<v1::ProveResponse> Prove(const v1::ProveRequest& request,
                                          const OrderCall& call) override;
};

}  // namespace tickwise::service
