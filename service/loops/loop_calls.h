// The logic of LoopService's unary calls, without gRPC: one overload of Handle for each type of
// request. The gRPC service makes one for each call, on that call's thread.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "service/loops/caller.h"
#include "service/loops/loop_registry.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

class LoopCalls {
 public:
  LoopCalls(LoopRegistry& loops, const Caller& caller) : loops_(loops), caller_(caller) {}

  absl::Status Handle(const v1::CreateLoopRequest& request, v1::CreateLoopResponse& response);
  absl::Status Handle(const v1::GetLoopRequest& request, v1::GetLoopResponse& response);
  absl::Status Handle(const v1::ExportLoopRequest& request, v1::ExportLoopResponse& response);
  absl::Status Handle(const v1::ListLoopsRequest& request, v1::ListLoopsResponse& response);
  absl::Status Handle(const v1::DeleteLoopRequest& request, v1::DeleteLoopResponse& response);

  absl::Status Handle(const v1::ScheduleRequest& request, v1::ScheduleResponse& response);
  absl::Status Handle(const v1::SetTimeoutRequest& request, v1::SetTimeoutResponse& response);
  absl::Status Handle(const v1::SetIntervalRequest& request, v1::SetIntervalResponse& response);
  absl::Status Handle(const v1::SetImmediateRequest& request, v1::SetImmediateResponse& response);
  absl::Status Handle(const v1::NextTickRequest& request, v1::NextTickResponse& response);
  absl::Status Handle(const v1::QueueMicrotaskRequest& request,
                      v1::QueueMicrotaskResponse& response);
  absl::Status Handle(const v1::StartIoRequest& request, v1::StartIoResponse& response);
  absl::Status Handle(const v1::CloseHandleRequest& request, v1::CloseHandleResponse& response);
  absl::Status Handle(const v1::UpdateHandleRequest& request, v1::UpdateHandleResponse& response);
  absl::Status Handle(const v1::CancelRequest& request, v1::CancelResponse& response);
  absl::Status Handle(const v1::CompleteIoRequest& request, v1::CompleteIoResponse& response);

 private:
  template <typename Request, typename Change>
  absl::Status ChangeOnce(const Request& request, std::string* handle, Change change);
  template <typename Request>
  absl::Status ScheduleOne(const Request& request, std::string_view field, v1::Operation operation,
                           std::string* handle);

  LoopRegistry& loops_;
  const Caller& caller_;
};

}  // namespace tickwise::service
