#include <memory>
#include <string_view>
#include <type_traits>

#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/loops/loop_calls.h"
#include "service/loops/loop_streams.h"
#include "service/scenarios/scenario_search.h"
#include "service/server/grpc_services.h"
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

using Generated = v1::LoopService;

// Streams on a loop use gRPC's callback API, so that they hold no thread. A search has one.
class LoopService final
    : public Generated::WithCallbackMethod_Advance<Generated::WithCallbackMethod_WatchEvents<
          Generated::WithCallbackMethod_Attach<Generated::Service>>> {
 public:
  explicit LoopService(const Backend& backend) : backend_(backend) {}

#define TICKWISE_UNARY_CALL(Name)                                                   \
  grpc::Status Name(grpc::ServerContext* context, const v1::Name##Request* request, \
                    v1::Name##Response* response) override {                        \
    const CallRecord call = backend_.gate.Begin(#Name, *context);                   \
    return backend_.gate.Finish(call, Handle(call, *request, *response));           \
  }
  TICKWISE_UNARY_CALL(CreateLoop)
  TICKWISE_UNARY_CALL(GetLoop)
  TICKWISE_UNARY_CALL(ExportLoop)
  TICKWISE_UNARY_CALL(ListLoops)
  TICKWISE_UNARY_CALL(DeleteLoop)
  TICKWISE_UNARY_CALL(Schedule)
  TICKWISE_UNARY_CALL(SetTimeout)
  TICKWISE_UNARY_CALL(SetInterval)
  TICKWISE_UNARY_CALL(SetImmediate)
  TICKWISE_UNARY_CALL(NextTick)
  TICKWISE_UNARY_CALL(QueueMicrotask)
  TICKWISE_UNARY_CALL(StartIo)
  TICKWISE_UNARY_CALL(CloseHandle)
  TICKWISE_UNARY_CALL(UpdateHandle)
  TICKWISE_UNARY_CALL(Cancel)
  TICKWISE_UNARY_CALL(CompleteIo)
#undef TICKWISE_UNARY_CALL

  grpc::ServerWriteReactor<v1::AdvanceResponse>* Advance(
      grpc::CallbackServerContext* context, const v1::AdvanceRequest* request) override {
    return Stream<AdvanceStream, v1::AdvanceResponse>("Advance", Admission::Kind::kAdvance,
                                                      *context, *request);
  }

  grpc::ServerWriteReactor<v1::WatchEventsResponse>* WatchEvents(
      grpc::CallbackServerContext* context, const v1::WatchEventsRequest* request) override {
    return Stream<WatchStream, v1::WatchEventsResponse>("WatchEvents", Admission::Kind::kOpenEnded,
                                                        *context, *request);
  }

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

  template <typename Logic, typename Response, typename Request>
  grpc::ServerWriteReactor<Response>* Stream(std::string_view method, Admission::Kind kind,
                                             grpc::CallbackServerContext& context,
                                             const Request& request) {
    using Reactor = StreamReactor<grpc::ServerWriteReactor<Response>, Logic, Response>;
    const auto reactor = std::make_shared<Reactor>(backend_, method, context);
    reactor->Start(reactor, kind, [reactor, &request] { return reactor->Receive(request); });
    return reactor.get();
  }

  const Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeLoopService(const Backend& backend) {
  return std::make_unique<LoopService>(backend);
}

}  // namespace tickwise::service
