#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>

#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/loops/loop_calls.h"
#include "service/loops/loop_streams.h"
#include "service/scenarios/scenario_search.h"
#include "service/server/grpc_services.h"
#include "service/server/late_reading.h"
#include "service/server/long_call.h"
#include "service/server/stream_reactor.h"
#include "tickwise/v1/loop_service.grpc.pb.h"

namespace tickwise::service {
namespace {

class AttachReactor final
    : public StreamReactor<grpc::ServerBidiReactor<v1::AttachRequest, v1::AttachResponse>,
                           AttachStream, v1::AttachResponse> {
 public:
  using StreamReactor::StreamReactor;

  void ReadNext() {
    if (stream() != nullptr) StartRead(&request_);
  }

  void OnReadDone(bool ok) override {
    RunLocked([this, ok] {
      mutex_.AssertHeld();
      if (stream() == nullptr) return;
      ok ? Fail(Receive(request_)) : stream()->EndInput();
      if (ok) ReadNext();
      // One slice is run here, which saves each round trip a change of thread.
      SendNext(/*may_run_loop=*/true);
    });
  }

 private:
  v1::AttachRequest request_;
};

// A stream that answers one request.
template <typename Logic, typename Request, typename Response>
class AnswerReactor final
    : public StreamReactor<grpc::ServerBidiReactor<Request, Response>, Logic, Response> {
 public:
  using AnswerReactor::StreamReactor::StreamReactor;

  void ReadRequest() {
    this->mutex_.AssertHeld();
    this->awaits_request_ = true;
    this->StartRead(&request_);
  }

  void OnReadDone(bool ok) override {
    this->RunLocked([this, ok] {
      this->mutex_.AssertHeld();
      this->awaits_request_ = false;
      if (this->stream() == nullptr) return;
      this->Fail(ok ? this->Receive(request_) : UnreadableRequest());
      this->SendNext(/*may_run_loop=*/false);
    });
  }

 private:
  Request request_;
};

#define TICKWISE_EACH_UNARY_CALL(DO) \
  DO(CreateLoop);                    \
  DO(GetLoop);                       \
  DO(ExportLoop);                    \
  DO(ListLoops);                     \
  DO(DeleteLoop);                    \
  DO(Schedule);                      \
  DO(SetTimeout);                    \
  DO(SetInterval);                   \
  DO(SetImmediate);                  \
  DO(NextTick);                      \
  DO(QueueMicrotask);                \
  DO(StartIo);                       \
  DO(CloseHandle);                   \
  DO(UpdateHandle);                  \
  DO(Cancel);                        \
  DO(CompleteIo);

// Streams on a loop use gRPC's callback API, so that they hold no thread. A search has one.
class LoopService final
    : public LateReading<v1::LoopService::WithCallbackMethod_Attach<v1::LoopService::Service>> {
 public:
  explicit LoopService(const Backend& backend) : backend_(backend) {
    ServeStream<AdvanceStream, v1::AdvanceRequest, v1::AdvanceResponse>("Advance",
                                                                        Admission::Kind::kAdvance);
    ServeStream<WatchStream, v1::WatchEventsRequest, v1::WatchEventsResponse>(
        "WatchEvents", Admission::Kind::kOpenEnded);
    if (!backend.needs_tokens) return;
#define TICKWISE_SERVE_LATE(Name)                        \
  ServeUnaryLate<v1::Name##Request, v1::Name##Response>( \
      backend_, #Name,                                   \
      std::bind_front(&LoopService::Handle<v1::Name##Request, v1::Name##Response>, this))
    TICKWISE_EACH_UNARY_CALL(TICKWISE_SERVE_LATE)
#undef TICKWISE_SERVE_LATE
  }

  // For a server without tokens, which has no reason to read late.
#define TICKWISE_UNARY_CALL(Name)                                                   \
  grpc::Status Name(grpc::ServerContext* context, const v1::Name##Request* request, \
                    v1::Name##Response* response) override {                        \
    const CallRecord call = backend_.gate.Begin(#Name, *context);                   \
    return backend_.gate.Finish(call, Handle(call, *request, *response));           \
  }
  TICKWISE_EACH_UNARY_CALL(TICKWISE_UNARY_CALL)
#undef TICKWISE_UNARY_CALL
#undef TICKWISE_EACH_UNARY_CALL

  grpc::ServerBidiReactor<v1::AttachRequest, v1::AttachResponse>* Attach(
      grpc::CallbackServerContext* context) override {
    const auto reactor = std::make_shared<AttachReactor>(backend_, "Attach", *context);
    reactor->Start(reactor, Admission::Kind::kOpenEnded, [reactor] {
      reactor->ReadNext();
      return absl::OkStatus();
    });
    return reactor.get();
  }

  grpc::Status ExploreLoop(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::ExploreLoopResponse, v1::ExploreLoopRequest>* client) override {
    const auto search = [&](const OrderCall& call, OpenCall& open) {
      const auto send = [&](const v1::ExploreLoopResponse& response) {
        const StallWatchdog watchdog(open, backend_);
        return client->Write(response);
      };
      const auto receive = [&]() -> absl::StatusOr<v1::ExploreLoopRequest> {
        const StallWatchdog watchdog(open, backend_);
        v1::ExploreLoopRequest request;
        if (!client->Read(&request)) return absl::CancelledError("the client stopped answering");
        RETURN_IF_ERROR(backend_.gate.CheckSize(request));
        return request;
      };
      return ExploreScenario({send, receive}, call, backend_.loops.MemoryOf(call.identity));
    };
    return ServeLongCall(backend_, "ExploreLoop", Admission::Kind::kSearch, *context, search);
  }

 private:
  template <typename Request, typename Response>
  absl::Status Handle(const CallRecord& call, const Request& request, Response& response) {
    RETURN_IF_ERROR(call.refusal);
    RETURN_IF_ERROR(backend_.gate.CheckSize(request));
    if constexpr (std::is_same_v<Request, v1::CreateLoopRequest>) {
      RETURN_IF_ERROR(backend_.admission.CheckOpen());
    }
    return LoopCalls(backend_.loops, call.caller).Handle(request, response);
  }

  template <typename Logic, typename Request, typename Response>
  void ServeStream(std::string_view method, Admission::Kind kind) {
    ServeStreamLate<Request, Response>(
        method, [this, method, kind](grpc::CallbackServerContext* context) {
          const auto reactor =
              std::make_shared<AnswerReactor<Logic, Request, Response>>(backend_, method, *context);
          reactor->Start(reactor, kind, [reactor] {
            reactor->ReadRequest();
            return absl::OkStatus();
          });
          return reactor.get();
        });
  }

  const Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeLoopService(const Backend& backend) {
  return std::make_unique<LoopService>(backend);
}

}  // namespace tickwise::service
