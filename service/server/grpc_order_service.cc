#include <memory>
#include <string_view>
#include <utility>

#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/convert/subject_reader.h"
#include "service/server/grpc_services.h"
#include "service/server/late_reading.h"
#include "service/server/long_call.h"
#include "tickwise/v1/order_service.grpc.pb.h"

namespace tickwise::service {
namespace {

using Orders = v1::OrderService;

// Each call has one of gRPC's threads, and Admission bounds their number. It reads its request only
// once it is admitted.
class OrderService final
    : public LateReading<Orders::WithSplitStreamingMethod_Run<
          Orders::WithSplitStreamingMethod_Explore<Orders::WithStreamedUnaryMethod_Check<
              Orders::WithStreamedUnaryMethod_Prove<Orders::Service>>>>> {
 public:
  explicit OrderService(const Backend& backend) : backend_(backend) {
    ServeUnaryLate<v1::ListProfilesRequest, v1::ListProfilesResponse>(
        backend_, "ListProfiles",
        [](const CallRecord& call, const auto& /*request*/, auto& response) {
          response = tickwise::service::ListProfiles();
          return call.refusal;
        });
  }

  grpc::Status StreamedRun(
      grpc::ServerContext* context,
      grpc::ServerSplitStreamer<v1::RunRequest, v1::RunResponse>* client) override {
    return Serve<v1::RunRequest>(
        "Run", Admission::Kind::kRun, *context, *client,
        [&](const v1::RunRequest& request, const OrderCall& call, OpenCall& open) {
          return backend_.runner.Run(request, call, SinkFor(open, *client));
        });
  }

  grpc::Status StreamedExplore(
      grpc::ServerContext* context,
      grpc::ServerSplitStreamer<v1::ExploreRequest, v1::ExploreResponse>* client) override {
    return Serve<v1::ExploreRequest>(
        "Explore", Admission::Kind::kSearch, *context, *client,
        [&](const v1::ExploreRequest& request, const OrderCall& call, OpenCall& open) {
          return backend_.runner.Explore(request, call, SinkFor(open, *client));
        });
  }

  grpc::Status StreamedCheck(
      grpc::ServerContext* context,
      grpc::ServerUnaryStreamer<v1::CheckRequest, v1::CheckResponse>* client) override {
    return Serve<v1::CheckRequest>(
        "Check", Admission::Kind::kSearch, *context, *client,
        [&](const v1::CheckRequest& request, const OrderCall& call, OpenCall& /*open*/) {
          return Answer(backend_.runner.Check(request, call), *client);
        });
  }

  grpc::Status StreamedProve(
      grpc::ServerContext* context,
      grpc::ServerUnaryStreamer<v1::ProveRequest, v1::ProveResponse>* client) override {
    return Serve<v1::ProveRequest>(
        "Prove", Admission::Kind::kSearch, *context, *client,
        [&](const v1::ProveRequest& request, const OrderCall& call, OpenCall& /*open*/) {
          return Answer(backend_.runner.Prove(request, call), *client);
        });
  }

 private:
  template <typename Request, typename Work>
  grpc::Status Serve(std::string_view method, Admission::Kind kind, grpc::ServerContext& context,
                     grpc::internal::ReaderInterface<Request>& client, Work work) {
    return ServeLongCall(
        backend_, method, kind, context, [&](const OrderCall& call, OpenCall& open) {
          Request request;
          if (const StallWatchdog watchdog(open, backend_); !client.Read(&request)) {
            return WhyUnread(context);
          }
          RETURN_IF_ERROR(backend_.gate.CheckSize(request));
          return work(request, call, open);
        });
  }

  template <typename Request, typename Response>
  static absl::Status Answer(const absl::StatusOr<Response>& response,
                             grpc::ServerUnaryStreamer<Request, Response>& client) {
    if (response.ok()) client.Write(*response, grpc::WriteOptions().set_last_message());
    return response.status();
  }

  template <typename Request, typename Response>
  Sink<Response> SinkFor(OpenCall& open, grpc::ServerSplitStreamer<Request, Response>& writer) {
    return [this, &open, &writer](const Response& response) {
      // The last message goes out together with the status.
      if (response.has_result())
        return writer.Write(response, grpc::WriteOptions().set_last_message());
      const StallWatchdog watchdog(open, backend_);
      return writer.Write(response);
    };
  }

  const Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeOrderService(const Backend& backend) {
  return std::make_unique<OrderService>(backend);
}

}  // namespace tickwise::service
