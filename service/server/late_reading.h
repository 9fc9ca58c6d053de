// gRPC reads a lone request before it calls the handler, so even a caller without a token could
// fill the memory. On the wire such a method is a stream of one message, and served as a stream it
// is read only when the handler asks. Both services use this when they are made.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/impl/server_callback_handlers.h"
#include "grpcpp/support/server_callback.h"
#include "service/server/grpc_services.h"

namespace tickwise::service {

// With the code that gRPC gives for this.
inline absl::Status UnreadableRequest() {
  return absl::InternalError("the request is missing, or is not a valid message");
}

inline absl::Status WhyUnread(const grpc::ServerContextBase& context) {
  return context.IsCancelled() ? absl::CancelledError("the call was cancelled")
                               : UnreadableRequest();
}

// A unary call that holds no thread while it waits for its request. It owns itself.
template <typename Request, typename Response>
class LateUnaryCall final : public grpc::ServerReadReactor<Request> {
 public:
  using Handle = std::function<absl::Status(const CallRecord&, const Request&, Response&)>;

  LateUnaryCall(const Backend& backend, std::string_view method,
                grpc::CallbackServerContext& context, Response& response, Handle handle)
      : backend_(backend),
        method_(method),
        context_(context),
        response_(response),
        handle_(std::move(handle)) {
    const CallRecord call = backend.gate.Begin(method, context);
    call.refusal.ok() ? this->StartRead(&request_)
                      : this->Finish(backend.gate.Finish(call, call.refusal));
  }

  void OnReadDone(bool ok) override {
    backend_.executor.RunOrPost([this, ok] {
      // Anew, since a reload may have withdrawn the token meanwhile.
      const CallRecord call = backend_.gate.Begin(method_, context_);
      this->Finish(backend_.gate.Finish(
          call, ok ? handle_(call, request_, response_) : WhyUnread(context_)));
    });
  }

  void OnDone() override { delete this; }

 private:
  const Backend& backend_;
  const std::string_view method_;
  grpc::CallbackServerContext& context_;
  Request request_;
  Response& response_;
  const Handle handle_;
};

// Adds to a generated service. gRPC generates no such handlers for its callback API, so these are
// registered as generated code would.
template <typename Generated>
class LateReading : public Generated {
 protected:
  // `backend` and the text of `method` must outlive the service.
  template <typename Request, typename Response>
  void ServeUnaryLate(const Backend& backend, std::string_view method,
                      LateUnaryCall<Request, Response>::Handle handle) {
    const auto begin = [&backend, method, handle](grpc::CallbackServerContext* context,
                                                  Response* response) {
      return new LateUnaryCall<Request, Response>(backend, method, *context, *response, handle);
    };
    Replace<Request>(method,
                     new grpc::internal::CallbackClientStreamingHandler<Request, Response>(begin));
  }

  // `begin` takes a context, and gives a reactor that reads the request.
  template <typename Request, typename Response, typename Begin>
  void ServeStreamLate(std::string_view method, Begin begin) {
    Replace<Request>(method, new grpc::internal::CallbackBidiHandler<Request, Response>(begin));
  }

 private:
  template <typename Request>
  void Replace(std::string_view method, grpc::internal::MethodHandler* handler) {
    const int index = Request::descriptor()->file()->service(0)->FindMethodByName(method)->index();
    this->MarkMethodStreamed(index, nullptr);
    this->MarkMethodCallback(index, handler);
  }
};

}  // namespace tickwise::service
