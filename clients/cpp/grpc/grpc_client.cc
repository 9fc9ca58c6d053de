// The parts of Client that need gRPC: Connect, and the transport over a channel.

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "clients/cpp/client.h"
#include "clients/cpp/connection_settings.h"
#include "clients/cpp/private_server.h"
#include "clients/cpp/transport.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/impl/client_unary_call.h"
#include "grpcpp/impl/proto_utils.h"
#include "grpcpp/support/sync_stream.h"

namespace tickwise {
namespace {

// Servers refuse pings that come more often than every 10 seconds.
constexpr int kKeepaliveMs = 30'000;
constexpr int kPingTimeoutMs = 20'000;
constexpr int kMaxResponseBytes = 64 << 20;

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

// Makes the calls that generated stubs make, for messages of any type.
class GrpcTransport final : public Transport {
 public:
  GrpcTransport(std::shared_ptr<grpc::Channel> channel, ConnectionOptions options)
      : channel_(std::move(channel)), options_(std::move(options)) {}

  // CancelCalls reaches the call for as long as the result lives.
  [[nodiscard]] auto Prepare(grpc::ClientContext& context, const Call& call) {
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

  absl::Status Unary(const Call& call, const Message& request, Message& response) override {
    grpc::ClientContext context;
    const auto under_way = Prepare(context, call);
    return Convert(grpc::internal::BlockingUnaryCall<Message, Message>(
        channel_.get(), {call.method.c_str(), Method::NORMAL_RPC}, &context, request, &response));
  }

  absl::Status Stream(const Call& call, const Message& request, Message& buffer,
                      Client::OnMessage<Message> on_message) override {
    grpc::ClientContext context;
    const auto under_way = Prepare(context, call);
    const std::unique_ptr<grpc::ClientReader<Message>> reader(
        grpc::internal::ClientReaderFactory<Message>::Create(
            channel_.get(), {call.method.c_str(), Method::SERVER_STREAMING}, &context, request));
    while (reader->Read(&buffer)) {
      if (!on_message(buffer)) return Abandon(context, *reader, buffer);
    }
    return Convert(reader->Finish());
  }

  absl::Status Attach(const Call& call, const v1::AttachRequest& opening,
                      const Client::OnInvocation& on_invocation,
                      Client::OnMessage<v1::AttachResponse> on_message) override {
    grpc::ClientContext context;
    const auto under_way = Prepare(context, call);
    const std::unique_ptr<grpc::ClientReaderWriter<Message, Message>> stream(
        grpc::internal::ClientReaderWriterFactory<Message, Message>::Create(
            channel_.get(), {call.method.c_str(), Method::BIDI_STREAMING}, &context));
    // A failed write shows as the end of the stream, with its status.
    stream->Write(opening);
    v1::AttachRequest request;
    for (v1::AttachResponse response; stream->Read(&response);) {
      if (!on_message(response)) return Abandon(context, *stream, response);
      if (response.has_stop()) stream->WritesDone();
      if (!response.has_invocation()) continue;
      request.Clear();
      request.mutable_result()->set_sequence(response.invocation().event().sequence());
      on_invocation(response.invocation(), *request.mutable_result());
      stream->Write(request);
    }
    return Convert(stream->Finish());
  }

  void CancelCalls() override {
    const absl::MutexLock lock(mutex_);
    cancelled_ = true;
    for (grpc::ClientContext* context : calls_) context->TryCancel();
  }

 private:
  using Method = grpc::internal::RpcMethod;

  absl::Status Convert(const grpc::Status& status) const {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    const std::string message = absl::StrCat(
        status.error_message(), LikelyCause(status.error_message(), UsesTls(options_)));
    if (code != absl::StatusCode::kUnavailable || options_.address.empty()) return {code, message};
    return {code, absl::StrCat("the server at ", options_.address, " is unavailable: ", message)};
  }

  template <typename Reader>
  static absl::Status Abandon(grpc::ClientContext& context, Reader& reader, Message& unwanted) {
    context.TryCancel();
    while (reader.Read(&unwanted)) continue;
    static_cast<void>(reader.Finish());
    return absl::CancelledError("the caller ended the stream");
  }

  const std::shared_ptr<grpc::Channel> channel_;
  const ConnectionOptions options_;
  absl::Mutex mutex_;
  std::set<grpc::ClientContext*> calls_ ABSL_GUARDED_BY(mutex_);
  bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

absl::StatusOr<Client> Client::Connect(const ConnectionOptions& given) {
  ASSIGN_OR_RETURN(const ConnectionOptions options, WithEnvironment(given));
  if (options.certificate_file.empty() != options.key_file.empty()) {
    return absl::InvalidArgumentError("a client certificate and its key must be given together");
  }
  if (!std::ranges::all_of(options.token, [](char c) { return c > ' ' && c <= '~'; })) {
    return absl::InvalidArgumentError(
        "a token must be printable ASCII without spaces; give it without the name that it has in a "
        "server's token file");
  }
  grpc::SslCredentialsOptions ssl;
  absl::Status status = ReadPem(options.ca_file, ssl.pem_root_certs);
  status.Update(ReadPem(options.certificate_file, ssl.pem_cert_chain));
  status.Update(ReadPem(options.key_file, ssl.pem_private_key));
  RETURN_IF_ERROR(status);

  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt("grpc.http2.ping_timeout_ms", kPingTimeoutMs);
  if (IsLoopbackAddress(options.address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Each Connect is a connection of its own, as a caller expects.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  if (options.address.empty()) {
    ASSIGN_OR_RETURN(const auto channel, ChannelToPrivateServer(arguments));
    return Client(channel, options);
  }
  const auto credentials =
      UsesTls(options) ? grpc::SslCredentials(ssl) : grpc::InsecureChannelCredentials();
  return Client(grpc::CreateCustomChannel(options.address, credentials, arguments), options);
}

Client::Client(std::shared_ptr<grpc::Channel> channel, const ConnectionOptions& options)
    : transport_(std::make_shared<GrpcTransport>(std::move(channel), options)) {}

}  // namespace tickwise
