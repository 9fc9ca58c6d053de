#include <memory>
#include <string_view>
#include <utility>

#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/convert/subject_reader.h"
#include "service/server/grpc_services.h"
#include "service/server/long_call.h"
#include "tickwise/v1/order_service.grpc.pb.h"

namespace tickwise::service {
namespace {

// Each call has one of gRPC's threads, and Admission bounds their number.
class OrderService final : public v1::OrderService::Service {
 public:
  explicit OrderService(const Backend& backend) : backend_(backend) {}

  grpc::Status Run(grpc::ServerContext* context, const v1::RunRequest* request,
                   grpc::ServerWriter<v1::RunResponse>* writer) override {
    return Serve("Run", Admission::Kind::kRun, *context, *request,
                 [&](const OrderCall& call, OpenCall& open) {
                   return backend_.runner.Run(*request, call, SinkFor(open, *writer));
                 });
  }

  grpc::Status Explore(grpc::ServerContext* context, const v1::ExploreRequest* request,
                       grpc::ServerWriter<v1::ExploreResponse>* writer) override {
    return Serve("Explore", Admission::Kind::kSearch, *context, *request,
                 [&](const OrderCall& call, OpenCall& open) {
                   return backend_.runner.Explore(*request, call, SinkFor(open, *writer));
                 });
  }

  grpc::Status Check(grpc::ServerContext* context, const v1::CheckRequest* request,
                     v1::CheckResponse* response) override {
    return Serve("Check", Admission::Kind::kSearch, *context, *request,
                 [&](const OrderCall& call, OpenCall& /*open*/) {
                   ASSIGN_OR_RETURN(v1::CheckResponse judged,
                                    backend_.runner.Check(*request, call));
                   *response = std::move(judged);
                   return absl::OkStatus();
                 });
  }

  grpc::Status Prove(grpc::ServerContext* context, const v1::ProveRequest* request,
                     v1::ProveResponse* response) override {
    return Serve("Prove", Admission::Kind::kSearch, *context, *request,
                 [&](const OrderCall& call, OpenCall& /*open*/) {
                   ASSIGN_OR_RETURN(v1::ProveResponse proof, backend_.runner.Prove(*request, call));
                   *response = std::move(proof);
                   return absl::OkStatus();
                 });
  }

  grpc::Status ListProfiles(grpc::ServerContext* context,
                            const v1::ListProfilesRequest* /*request*/,
                            v1::ListProfilesResponse* response) override {
    const CallRecord call = backend_.gate.Begin("ListProfiles", *context);
    *response = tickwise::service::ListProfiles();
    return backend_.gate.Finish(call, call.refusal);
  }

 private:
  template <typename Work>
  grpc::Status Serve(std::string_view method, Admission::Kind kind, grpc::ServerContext& context,
                     const google::protobuf::MessageLite& request, Work work) {
    return ServeLongCall(backend_, method, kind, context,
                         [&](const OrderCall& call, OpenCall& open) {
                           RETURN_IF_ERROR(backend_.gate.CheckSize(request));
                           return work(call, open);
                         });
  }

  template <typename Response>
  Sink<Response> SinkFor(OpenCall& open, grpc::ServerWriter<Response>& writer) {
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
