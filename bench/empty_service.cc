#include "bench/empty_service.h"

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "tickwise/v1/loop_service.grpc.pb.h"

namespace tickwise::bench {
namespace {

class EmptyService final : public v1::LoopService::Service {
 public:
  explicit EmptyService(int callbacks_per_attach) : callbacks_per_attach_(callbacks_per_attach) {}

  grpc::Status CreateLoop(grpc::ServerContext* /*context*/,
                          const v1::CreateLoopRequest* /*request*/,
                          v1::CreateLoopResponse* /*response*/) override {
    return grpc::Status::OK;
  }

  grpc::Status SetTimeout(grpc::ServerContext* /*context*/,
                          const v1::SetTimeoutRequest* /*request*/,
                          v1::SetTimeoutResponse* /*response*/) override {
    return grpc::Status::OK;
  }

  grpc::Status Attach(
      grpc::ServerContext* /*context*/,
      grpc::ServerReaderWriter<v1::AttachResponse, v1::AttachRequest>* stream) override {
    v1::AttachRequest request;
    v1::AttachResponse response;
    response.mutable_attached();
    stream->Read(&request);
    stream->Write(response);
    response.mutable_invocation();
    for (int i = 0; i < callbacks_per_attach_; ++i) {
      stream->Write(response);
      stream->Read(&request);
    }
    response.mutable_stop();
    stream->Write(response);
    return grpc::Status::OK;
  }

 private:
  int callbacks_per_attach_;
};

}  // namespace

std::string StartEmptyService(int callbacks_per_attach) {
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  // As the real server has it.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 16);
  builder.RegisterService(new EmptyService(callbacks_per_attach));
  CHECK(builder.BuildAndStart().release() != nullptr);
  return absl::StrCat("127.0.0.1:", port);
}

}  // namespace tickwise::bench
