#include "clients/cpp/client.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/cleanup/cleanup.h"
#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "clients/cpp/private_server.h"
#include "grpcpp/grpcpp.h"
#include "tickwise/v1/loop_service.grpc.pb.h"
#include "tickwise/v1/order_service.grpc.pb.h"

namespace tickwise {
namespace {

using LoopStub = v1::LoopService::Stub;
using OrderStub = v1::OrderService::Stub;

constexpr int kAttempts = 3;
constexpr absl::Duration kFirstBackoff = absl::Milliseconds(50);
// Servers refuse pings that come more often than every 10 seconds.
constexpr int kKeepaliveMs = 30'000;
constexpr int kMaxResponseBytes = 64 << 20;

std::string RandomId() {
  thread_local absl::BitGen random;
  return absl::StrFormat("%016x%016x", absl::Uniform<uint64_t>(random),
                         absl::Uniform<uint64_t>(random));
}

// What a call sends beside its message.
struct CallOptions {
  std::string routing_key;
  absl::Duration extra_time;
};

// Metadata must be printable, and an id that is not will be refused wherever it lands.
CallOptions RouteTo(std::string_view loop_id) {
  const std::string_view key = loop_id.substr(0, std::min<size_t>(loop_id.find('.'), 64));
  const bool printable = std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; });
  return {.routing_key = std::string(printable ? key : "")};
}

CallOptions AllowTime(double time_limit_ms) {
  return {.extra_time = absl::Milliseconds(time_limit_ms > 0 ? time_limit_ms : 0)};
}

CallOptions WithoutDeadline(CallOptions options) {
  options.extra_time = absl::InfiniteDuration();
  return options;
}

absl::Status ReadPem(const std::string& path, std::string& pem) {
  if (path.empty()) return absl::OkStatus();
  absl::StatusOr<std::string> text = base::ReadFile(path);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  pem = *std::move(text);
  if (pem.empty()) return absl::InvalidArgumentError(absl::StrCat(path, " holds no PEM data"));
  return absl::OkStatus();
}

// The channel keeps its server running.
absl::StatusOr<std::shared_ptr<grpc::Channel>> ChannelToPrivateServer(
    const grpc::ChannelArguments& arguments) {
  ASSIGN_OR_RETURN(std::shared_ptr<PrivateServer> server, PrivateServer::Start());
  const auto channel =
      grpc::CreateCustomChannel(server->address(), grpc::InsecureChannelCredentials(), arguments);
  const auto both =
      std::make_shared<std::pair<std::shared_ptr<PrivateServer>, std::shared_ptr<grpc::Channel>>>(
          server, channel);
  return std::shared_ptr<grpc::Channel>(both, channel.get());
}

template <typename Response>
auto GatherInto(Response& all) {
  return [&all](const Response& part) {
    all.MergeFrom(part);
    return true;
  };
}

template <typename Response>
absl::StatusOr<std::string> HandleOf(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->handle();
}

template <typename Response>
absl::StatusOr<v1::Loop> LoopOf(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->loop();
}

}  // namespace

class Client::Connection {
 public:
  Connection(const std::shared_ptr<grpc::Channel>& channel, ConnectionOptions options)
      : loops(v1::LoopService::NewStub(channel)),
        orders(v1::OrderService::NewStub(channel)),
        options_(std::move(options)) {}

  // CancelCalls reaches the call for as long as the result lives.
  [[nodiscard]] auto Prepare(grpc::ClientContext& context, const CallOptions& call) const {
    const absl::Duration allowed = options_.timeout + call.extra_time;
    if (allowed != absl::InfiniteDuration()) {
      context.set_deadline(absl::ToChronoTime(absl::Now() + allowed));
    }
    if (!call.routing_key.empty()) context.AddMetadata("tickwise-routing-key", call.routing_key);
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    const absl::MutexLock lock(mutex_);
    if (cancelled_) context.TryCancel();
    calls_.insert(&context);
    return absl::MakeCleanup([this, &context] {
      const absl::MutexLock lock_again(mutex_);
      calls_.erase(&context);
    });
  }

  void CancelCalls() const {
    const absl::MutexLock lock(mutex_);
    cancelled_ = true;
    for (grpc::ClientContext* context : calls_) context->TryCancel();
  }

  absl::Status Convert(const grpc::Status& status) const {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    if (code != absl::StatusCode::kUnavailable || options_.address.empty()) {
      return {code, status.error_message()};
    }
    return {code, absl::StrCat("the server at ", options_.address,
                               " is unavailable: ", status.error_message())};
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(Stub& stub,
                                 grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request, const CallOptions& call) const {
    for (int attempt = 1;; ++attempt) {
      grpc::ClientContext context;
      const auto under_way = Prepare(context, call);
      Response response;
      const grpc::Status status = (stub.*method)(&context, request, &response);
      if (status.ok()) return response;
      if (status.error_code() != grpc::UNAVAILABLE || attempt == kAttempts) return Convert(status);
      absl::SleepFor(kFirstBackoff * attempt);
    }
  }

  // A unary call that changes a loop.
  template <typename Request, typename Method>
  auto Change(Method method, Request& request) const {
    if (request.request_id().empty()) request.set_request_id(RandomId());
    return Unary(*loops, method, request, RouteTo(request.loop_id()));
  }

  // Tries again only if nothing has arrived, so that no message is given twice.
  template <typename Stub, typename Method, typename Request, typename Response>
  absl::Status Stream(Stub& stub, Method method, const Request& request, const CallOptions& call,
                      OnMessage<Response> on_message) const {
    for (int attempt = 1;; ++attempt) {
      grpc::ClientContext context;
      const auto under_way = Prepare(context, call);
      const auto reader = (stub.*method)(&context, request);
      bool received = false;
      for (Response response; reader->Read(&response);) {
        received = true;
        if (!on_message(response)) return Abandon<Response>(context, *reader);
      }
      const grpc::Status status = reader->Finish();
      if (status.error_code() != grpc::UNAVAILABLE || received || attempt == kAttempts) {
        return Convert(status);
      }
      absl::SleepFor(kFirstBackoff * attempt);
    }
  }

  template <typename Response, typename Reader>
  static absl::Status Abandon(grpc::ClientContext& context, Reader& reader) {
    context.TryCancel();
    for (Response unwanted; reader.Read(&unwanted);) continue;
    static_cast<void>(reader.Finish());
    return absl::CancelledError("the caller ended the stream");
  }

  const std::unique_ptr<LoopStub> loops;
  const std::unique_ptr<OrderStub> orders;

 private:
  const ConnectionOptions options_;
  mutable absl::Mutex mutex_;
  mutable std::set<grpc::ClientContext*> calls_ ABSL_GUARDED_BY(mutex_);
  mutable bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
};

absl::StatusOr<Client> Client::Connect(const ConnectionOptions& options) {
  if (options.certificate_file.empty() != options.key_file.empty()) {
    return absl::InvalidArgumentError("a client certificate and its key must be given together");
  }
  if (!std::ranges::all_of(options.token, [](char c) { return c > ' ' && c <= '~'; })) {
    return absl::InvalidArgumentError("a token must be printable ASCII without spaces");
  }
  grpc::SslCredentialsOptions ssl;
  absl::Status status = ReadPem(options.ca_file, ssl.pem_root_certs);
  status.Update(ReadPem(options.certificate_file, ssl.pem_cert_chain));
  status.Update(ReadPem(options.key_file, ssl.pem_private_key));
  RETURN_IF_ERROR(status);
  const bool tls = options.tls || !options.ca_file.empty() || !options.certificate_file.empty();

  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Each Connect is a connection of its own, as a caller expects.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  if (options.address.empty()) {
    ASSIGN_OR_RETURN(const auto channel, ChannelToPrivateServer(arguments));
    return Client(channel, options);
  }
  const auto credentials = tls ? grpc::SslCredentials(ssl) : grpc::InsecureChannelCredentials();
  return Client(grpc::CreateCustomChannel(options.address, credentials, arguments), options);
}

Client::Client(std::shared_ptr<grpc::Channel> channel, const ConnectionOptions& options)
    : connection_(std::make_shared<Connection>(std::move(channel), options)) {}

void Client::CancelCalls() const { connection_->CancelCalls(); }

absl::Status Client::Run(const v1::RunRequest& request,
                         OnMessage<v1::RunResponse> on_message) const {
  return connection_->Stream(*connection_->orders, &OrderStub::Run, request,
                             AllowTime(request.time_limit_ms()), on_message);
}

absl::StatusOr<v1::RunResponse> Client::Run(const v1::RunRequest& request) const {
  v1::RunResponse all;
  RETURN_IF_ERROR(Run(request, GatherInto(all)));
  return all;
}

absl::Status Client::Explore(const v1::ExploreRequest& request,
                             OnMessage<v1::ExploreResponse> on_message) const {
  return connection_->Stream(*connection_->orders, &OrderStub::Explore, request,
                             AllowTime(request.limits().time_limit_ms()), on_message);
}

absl::StatusOr<v1::ExploreResponse> Client::Explore(const v1::ExploreRequest& request) const {
  v1::ExploreResponse all;
  RETURN_IF_ERROR(Explore(request, GatherInto(all)));
  all.clear_progress();
  return all;
}

absl::StatusOr<v1::CheckResponse> Client::Check(const v1::CheckRequest& request) const {
  return connection_->Unary(*connection_->orders, &OrderStub::Check, request,
                            AllowTime(request.limits().time_limit_ms()));
}

absl::StatusOr<v1::ProveResponse> Client::Prove(const v1::ProveRequest& request) const {
  return connection_->Unary(*connection_->orders, &OrderStub::Prove, request,
                            AllowTime(request.limits().time_limit_ms()));
}

absl::StatusOr<v1::ListProfilesResponse> Client::ListProfiles() const {
  return connection_->Unary(*connection_->orders, &OrderStub::ListProfiles,
                            v1::ListProfilesRequest(), {});
}

absl::StatusOr<v1::Loop> Client::CreateLoop(v1::CreateLoopRequest request) const {
  if (request.request_id().empty()) request.set_request_id(RandomId());
  // Taken from the request id, so that a caller's own retry reaches the same server.
  const auto key = static_cast<uint32_t>(std::hash<std::string>()(request.request_id()));
  return LoopOf(connection_->Unary(*connection_->loops, &LoopStub::CreateLoop, request,
                                   {.routing_key = absl::StrFormat("%08x", key)}));
}

absl::StatusOr<v1::Loop> Client::GetLoop(const std::string& loop_id) const {
  v1::GetLoopRequest request;
  request.set_loop_id(loop_id);
  return LoopOf(
      connection_->Unary(*connection_->loops, &LoopStub::GetLoop, request, RouteTo(loop_id)));
}

absl::StatusOr<v1::GetLoopResponse> Client::GetLoop(const v1::GetLoopRequest& request) const {
  return connection_->Unary(*connection_->loops, &LoopStub::GetLoop, request,
                            RouteTo(request.loop_id()));
}

absl::StatusOr<v1::ExportLoopResponse> Client::ExportLoop(const std::string& loop_id) const {
  v1::ExportLoopRequest request;
  request.set_loop_id(loop_id);
  return connection_->Unary(*connection_->loops, &LoopStub::ExportLoop, request, RouteTo(loop_id));
}

absl::StatusOr<v1::ListLoopsResponse> Client::ListLoops(const v1::ListLoopsRequest& request) const {
  return connection_->Unary(*connection_->loops, &LoopStub::ListLoops, request, {});
}

absl::Status Client::DeleteLoop(const std::string& loop_id) const {
  v1::DeleteLoopRequest request;
  request.set_loop_id(loop_id);
  return connection_->Change(&LoopStub::DeleteLoop, request).status();
}

absl::Status Client::Schedule(v1::ScheduleRequest request) const {
  return connection_->Change(&LoopStub::Schedule, request).status();
}

absl::StatusOr<std::string> Client::SetTimeout(v1::SetTimeoutRequest request) const {
  return HandleOf(connection_->Change(&LoopStub::SetTimeout, request));
}

absl::StatusOr<std::string> Client::SetInterval(v1::SetIntervalRequest request) const {
  return HandleOf(connection_->Change(&LoopStub::SetInterval, request));
}

absl::StatusOr<std::string> Client::SetImmediate(v1::SetImmediateRequest request) const {
  return HandleOf(connection_->Change(&LoopStub::SetImmediate, request));
}

absl::StatusOr<std::string> Client::StartIo(v1::StartIoRequest request) const {
  return HandleOf(connection_->Change(&LoopStub::StartIo, request));
}

absl::Status Client::NextTick(v1::NextTickRequest request) const {
  return connection_->Change(&LoopStub::NextTick, request).status();
}

absl::Status Client::QueueMicrotask(v1::QueueMicrotaskRequest request) const {
  return connection_->Change(&LoopStub::QueueMicrotask, request).status();
}

absl::Status Client::CloseHandle(v1::CloseHandleRequest request) const {
  return connection_->Change(&LoopStub::CloseHandle, request).status();
}

absl::Status Client::UpdateHandle(v1::UpdateHandleRequest request) const {
  return connection_->Change(&LoopStub::UpdateHandle, request).status();
}

absl::Status Client::Cancel(v1::CancelRequest request) const {
  return connection_->Change(&LoopStub::Cancel, request).status();
}

absl::Status Client::CompleteIo(v1::CompleteIoRequest request) const {
  return connection_->Change(&LoopStub::CompleteIo, request).status();
}

absl::Status Client::Advance(v1::AdvanceRequest request,
                             OnMessage<v1::AdvanceResponse> on_message) const {
  if (request.request_id().empty()) request.set_request_id(RandomId());
  return connection_->Stream(*connection_->loops, &LoopStub::Advance, request,
                             RouteTo(request.loop_id()), on_message);
}

absl::StatusOr<v1::AdvanceResponse> Client::Advance(v1::AdvanceRequest request) const {
  v1::AdvanceResponse all;
  RETURN_IF_ERROR(Advance(std::move(request), GatherInto(all)));
  return all;
}

absl::Status Client::WatchEvents(const v1::WatchEventsRequest& request,
                                 OnMessage<v1::WatchEventsResponse> on_message) const {
  return connection_->Stream(*connection_->loops, &LoopStub::WatchEvents, request,
                             WithoutDeadline(RouteTo(request.loop_id())), on_message);
}

absl::Status Client::Attach(const std::string& loop_id, const v1::Goal& goal,
                            const OnInvocation& on_invocation,
                            OnMessage<v1::AttachResponse> on_message) const {
  grpc::ClientContext context;
  const auto under_way = connection_->Prepare(context, WithoutDeadline(RouteTo(loop_id)));
  const auto stream = connection_->loops->Attach(&context);
  v1::AttachRequest request;
  request.set_loop_id(loop_id);
  *request.mutable_advance() = goal;
  // A failed write shows as the end of the stream, with its status.
  stream->Write(request);
  for (v1::AttachResponse response; stream->Read(&response);) {
    if (!on_message(response)) return Connection::Abandon<v1::AttachResponse>(context, *stream);
    if (response.has_stop()) stream->WritesDone();
    if (!response.has_invocation()) continue;
    request.Clear();
    request.mutable_result()->set_sequence(response.invocation().event().sequence());
    on_invocation(response.invocation(), *request.mutable_result());
    stream->Write(request);
  }
  return connection_->Convert(stream->Finish());
}

absl::StatusOr<v1::AdvanceResponse> Client::Attach(const std::string& loop_id, const v1::Goal& goal,
                                                   const OnInvocation& on_invocation) const {
  v1::AdvanceResponse all;
  absl::Status status =
      Attach(loop_id, goal, on_invocation, [&all](const v1::AttachResponse& part) {
        all.mutable_events()->MergeFrom(part.events());
        if (part.has_stop()) *all.mutable_stop() = part.stop();
        return true;
      });
  RETURN_IF_ERROR(status);
  return all;
}

}  // namespace tickwise
