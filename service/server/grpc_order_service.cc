#include <chrono>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/convert/subject_reader.h"
#include "service/server/grpc_services.h"
#include "tickwise/v1/order_service.grpc.pb.h"

namespace tickwise::service {
namespace {

// Cancels a call whose write takes too long, since that write holds a thread and a slot.
class WriteWatchdog {
 public:
  WriteWatchdog(grpc::ServerContext& context, const Backend& backend)
      : executor_(backend.executor), target_(std::make_shared<Target>(&context)) {
    const engine::Millis longest_write(backend.gate.limits.max_write_stall_ms);
    timeout_task_ = executor_.PostAt(SteadyClock::now() + longest_write, [target = target_] {
      const absl::MutexLock lock(target->mutex);
      if (target->context != nullptr) target->context->TryCancel();
    });
  }

  ~WriteWatchdog() {
    executor_.Cancel(timeout_task_);
    const absl::MutexLock lock(target_->mutex);
    target_->context = nullptr;
  }

 private:
  struct Target {
    grpc::ServerContext* context ABSL_GUARDED_BY(mutex);
    absl::Mutex mutex{};
  };

  Executor& executor_;
  const std::shared_ptr<Target> target_;
  Executor::TaskId timeout_task_;
};

// Each call has one of gRPC's threads, and Admission bounds their number.
class OrderService final : public v1::OrderService::Service {
 public:
  explicit OrderService(const Backend& backend) : backend_(backend) {}

  grpc::Status Run(grpc::ServerContext* context, const v1::RunRequest* request,
                   grpc::ServerWriter<v1::RunResponse>* writer) override {
    return Serve("Run", Admission::Kind::kRun, *context, *request, [&](const OrderCall& call) {
      return backend_.runner.Run(*request, call, SinkFor(*context, *writer));
    });
  }

  grpc::Status Explore(grpc::ServerContext* context, const v1::ExploreRequest* request,
                       grpc::ServerWriter<v1::ExploreResponse>* writer) override {
    return Serve("Explore", Admission::Kind::kSearch, *context, *request,
                 [&](const OrderCall& call) {
                   return backend_.runner.Explore(*request, call, SinkFor(*context, *writer));
                 });
  }

  grpc::Status Check(grpc::ServerContext* context, const v1::CheckRequest* request,
                     v1::CheckResponse* response) override {
    return Serve("Check", Admission::Kind::kSearch, *context, *request, [&](const OrderCall& call) {
      ASSIGN_OR_RETURN(v1::CheckResponse judged, backend_.runner.Check(*request, call));
      *response = std::move(judged);
      return absl::OkStatus();
    });
  }

  grpc::Status ListProfiles(grpc::ServerContext* context,
                            const v1::ListProfilesRequest* /*request*/,
                            v1::ListProfilesResponse* response) override {
    const SteadyClock::time_point began = SteadyClock::now();
    *response = tickwise::service::ListProfiles();
    return backend_.gate.FinishCall("ListProfiles", began,
                                    backend_.gate.Identify(*context).status());
  }

 private:
  template <typename Work>
  grpc::Status Serve(std::string_view method, Admission::Kind kind, grpc::ServerContext& context,
                     const google::protobuf::MessageLite& request, Work work) {
    const SteadyClock::time_point began = SteadyClock::now();
    const auto admit_and_work = [&]() -> absl::Status {
      RETURN_IF_ERROR(backend_.gate.Identify(context).status());
      RETURN_IF_ERROR(backend_.gate.CheckSize(request));
      // The call counts against its limit for as long as this lives.
      ASSIGN_OR_RETURN(const Admission::Slot slot, backend_.admission.Enter(kind));
      absl::Status memory;
      const absl::Status status =
          work({.limits = backend_.gate.limits,
                .deadline = context.deadline() == std::chrono::system_clock::time_point::max()
                                ? absl::InfiniteFuture()
                                : absl::FromChrono(context.deadline()),
                .cancelled = [&] {
                  memory.Update(backend_.admission.CheckMemory());
                  return !memory.ok() || context.IsCancelled();
                }});
      return absl::IsCancelled(status) && !memory.ok() ? memory : status;
    };
    return backend_.gate.FinishCall(method, began, admit_and_work());
  }

  template <typename Response>
  Sink<Response> SinkFor(grpc::ServerContext& context, grpc::ServerWriter<Response>& writer) {
    return [this, &context, &writer](const Response& response) {
      // The last message goes out together with the status.
      if (response.has_result())
        return writer.Write(response, grpc::WriteOptions().set_last_message());
      const WriteWatchdog watchdog(context, backend_);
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
