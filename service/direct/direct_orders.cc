#include "service/direct/direct_orders.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "service/convert/errors.h"
#include "service/convert/subject_reader.h"
#include "service/workers/worker_runner.h"

namespace tickwise::service {
namespace {

// Only the parser bounds a message's depth and checks its UTF-8, and the handlers rely on both.
template <typename Request>
absl::StatusOr<Request> AsReceived(const google::protobuf::MessageLite& sent) {
  Request request;
  if (request.ParseFromString(sent.SerializeAsString())) return request;
  return absl::InvalidArgumentError(
      "the input is nested too deeply, or has text that is not UTF-8");
}

absl::Status Dispatch(OrderRunner& runner, std::string_view method,
                      const google::protobuf::MessageLite& sent, const OrderCall& call,
                      DirectOrders::OnResponse on_response) {
  const auto answer = [on_response](const auto& response) {
    if (response.ok()) on_response(*response);
    return response.status();
  };
  const std::string_view name = absl::StripPrefix(method, "/tickwise.v1.OrderService/");
  if (name == "Run") {
    ASSIGN_OR_RETURN(const auto request, AsReceived<v1::RunRequest>(sent));
    return runner.Run(request, call, on_response);
  }
  if (name == "Explore") {
    ASSIGN_OR_RETURN(const auto request, AsReceived<v1::ExploreRequest>(sent));
    return runner.Explore(request, call, on_response);
  }
  if (name == "Check") {
    ASSIGN_OR_RETURN(const auto request, AsReceived<v1::CheckRequest>(sent));
    return answer(runner.Check(request, call));
  }
  if (name == "Prove") {
    ASSIGN_OR_RETURN(const auto request, AsReceived<v1::ProveRequest>(sent));
    return answer(runner.Prove(request, call));
  }
  if (name == "ListProfiles")
    return answer(absl::StatusOr<v1::ListProfilesResponse>(ListProfiles()));
  return absl::UnimplementedError(absl::StrCat(method, " needs a server"));
}

}  // namespace

DirectOrders::DirectOrders(bool fork_first_worker)
    : runner_(fork_first_worker ? MakeRunnerWithForkedWorker(kLocalLimits) : MakeWorkerRunner()) {}

DirectOrders::~DirectOrders() = default;

absl::Status DirectOrders::Call(std::string_view method,
                                const google::protobuf::MessageLite& request,
                                OnResponse on_response) {
  OrderCall call{.limits = kLocalLimits};
  std::atomic<bool> out_of_memory = false;
  call.cancelled = [&] {
    if (memory_.ResidentBytes() > call.limits.max_memory_bytes) out_of_memory = true;
    return out_of_memory || cancelled_;
  };
  bool wanted = true;
  const absl::Status status =
      Dispatch(*runner_, method, request, call, [&](const google::protobuf::MessageLite& response) {
        wanted = wanted && on_response(response);
        return wanted;
      });
  if (!wanted) return absl::CancelledError("the caller ended the stream");
  if (absl::IsCancelled(status) && out_of_memory) {
    return OverLimit("max-memory-bytes", call.limits.max_memory_bytes, "out of memory");
  }
  return {status.code(), base::ToUtf8(status.message())};
}

}  // namespace tickwise::service
