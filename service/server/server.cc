#include "service/server.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/health_check_service_interface.h"
#include "service/convert/errors.h"
#include "service/server/grpc_services.h"
#include "service/server/listen_address.h"
#include "service/workers/worker_runner.h"

namespace tickwise::service {
namespace {

constexpr int kKeepaliveMs = 60'000;
constexpr int kKeepaliveTimeoutMs = 20'000;
constexpr int kMinClientPingIntervalMs = 10'000;
constexpr uint64_t kThreadsForShortCalls = 1024;
constexpr int kIdleThreads = 16;
// gRPC's own refusal does not name our flag, so it is left for requests far over the limit.
constexpr uint64_t kRequestSlackBytes = 16 << 20;
constexpr std::chrono::seconds kTrimInterval{5};
// The time that a shutdown gives finished calls to send their last messages.
constexpr absl::Duration kFlushTime = absl::Milliseconds(500);
// Then the time for cancelling the other calls, so that no client sees its loop interrupted first.
constexpr absl::Duration kCancelTime = absl::Milliseconds(100);

int ToInt(uint64_t value) { return std::min<uint64_t>(value, std::numeric_limits<int>::max()); }

// To Start's caller, a file that cannot be read is a bad option like any other.
absl::StatusOr<std::string> ReadOptionFile(const std::string& path) {
  absl::StatusOr<std::string> text = base::ReadFile(path);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  return text;
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ReadCredentials(
    const ServerOptions& options) {
  const bool mutual = !options.tls_client_ca_file.empty();
  if (options.tls_certificate_file.empty() && options.tls_key_file.empty() && !mutual) {
    return grpc::InsecureServerCredentials();
  }
  if (options.tls_certificate_file.empty() || options.tls_key_file.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  grpc::SslServerCredentialsOptions ssl(
      mutual ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
             : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE);
  auto& own = ssl.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(own.cert_chain, ReadOptionFile(options.tls_certificate_file));
  ASSIGN_OR_RETURN(own.private_key, ReadOptionFile(options.tls_key_file));
  if (mutual) {
    ASSIGN_OR_RETURN(ssl.pem_root_certs, ReadOptionFile(options.tls_client_ca_file));
  }
  if (own.cert_chain.empty() || own.private_key.empty() || (mutual && ssl.pem_root_certs.empty())) {
    return absl::InvalidArgumentError("a TLS certificate or key file is empty");
  }
  return grpc::SslServerCredentials(ssl);
}

absl::StatusOr<ListenAddress> VetAddress(const std::string& text, const ServerOptions& options) {
  ASSIGN_OR_RETURN(ListenAddress address, ListenAddress::Parse(text));
  const bool authenticates = !options.token_file.empty() || !options.tls_client_ca_file.empty();
  if (!address.IsLocal() && !authenticates && !options.allow_unauthenticated) {
    return absl::InvalidArgumentError(absl::StrCat(
        text, " can be reached from other machines; give --token-file or --tls-client-ca, or else ",
        "--allow-unauthenticated"));
  }
  if (!address.IsLocal() && !options.token_file.empty() && options.tls_key_file.empty()) {
    LOG(WARNING) << "Without TLS, tokens sent to " << text << " cross the network in the clear";
  }
  RETURN_IF_ERROR(address.CheckFree());
  return address;
}

void EnableHealthAndReflection() {
  static std::once_flag once;
  std::call_once(once, [] {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    // Keeps the linker from dropping the descriptor that reflection serves.
    google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  });
}

void Configure(const Limits& limits, grpc::ServerBuilder& builder) {
  // Otherwise a second server could share the port, and take calls for this one's loops.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kMinClientPingIntervalMs);
  builder.SetMaxReceiveMessageSize(ToInt(limits.max_request_bytes + kRequestSlackBytes));
  // With gRPC's default of 2, a thread ends after most calls and another is made for the next.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleThreads);
  grpc::ResourceQuota quota;
  quota.SetMaxThreads(ToInt(limits.max_runs + limits.max_searches + kThreadsForShortCalls));
  quota.Resize(std::max(limits.max_memory_bytes / 4, 4 * limits.max_request_bytes));
  builder.SetResourceQuota(quota);
}

// malloc keeps each thread's arena at its peak, so memory would creep up as work moves between
// them.
void KeepReturningFreeMemory(Executor& executor) {
  executor.PostAt(SteadyClock::now() + kTrimInterval, [&executor] {
    malloc_trim(0);
    KeepReturningFreeMemory(executor);
  });
}

class GrpcServer final : public Server {
 public:
  explicit GrpcServer(ServerOptions options) : options_(std::move(options)) {}
  ~GrpcServer() override { GrpcServer::Shutdown(absl::ZeroDuration()); }

  absl::Status Start() {
    if (!options_.token_file.empty()) {
      ASSIGN_OR_RETURN(const std::string text, ReadOptionFile(options_.token_file));
      ASSIGN_OR_RETURN(Tokens tokens, Tokens::Parse(text, options_.token_file));
      gate_.tokens = std::move(tokens);
    }
    gate_.mutual_tls = !options_.tls_client_ca_file.empty();
    if (!options_.metrics_listen.empty()) RETURN_IF_ERROR(ServeMetrics());
    KeepReturningFreeMemory(executor_);
    return ServeCalls();
  }

  const std::vector<std::string>& addresses() const override { return addresses_; }
  const std::string& metrics_address() const override { return metrics_address_; }

  std::shared_ptr<grpc::Channel> InProcessChannel() override {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(-1);
    return server_->InProcessChannel(arguments);
  }

  void Shutdown(absl::Duration grace) override {
    std::call_once(shut_down_, [&] {
      if (server_ != nullptr) {
        server_->GetHealthCheckService()->Shutdown();
        // The port stays open meanwhile, so that a balancer's health check hears why.
        admission_.Drain(grace);
        const absl::Duration flush = std::min(grace, kFlushTime);
        // A cancelled call still waits for its loop's callback.
        executor_.PostAt(SteadyClock::now() + absl::ToChronoMilliseconds(flush + kCancelTime),
                         [this] { loops_.InterruptAll(); });
        server_->Shutdown(absl::ToChronoTime(absl::Now() + flush));
      }
      loops_.InterruptAll();
      executor_.Stop();
    });
  }

 private:
  absl::Status ServeMetrics() {
    ASSIGN_OR_RETURN(const ListenAddress address, VetAddress(options_.metrics_listen, options_));
    using enum Admission::Kind;
    absl::StatusOr<std::unique_ptr<Metrics>> metrics = Metrics::Serve(
        address.text(),
        {{"tickwise_loops", "Hosted loops.", [this] { return loops_.size(); }},
         {"tickwise_loop_memory_bytes", "Their estimated memory.",
          [this] { return loops_.bytes(); }},
         {"tickwise_runs", "Runs under way.", [this] { return admission_.count(kRun); }},
         {"tickwise_searches", "Searches under way.", [this] { return admission_.count(kSearch); }},
         {"tickwise_streams", "Open streams on loops.",
          [this] { return admission_.count(kAdvance) + admission_.count(kOpenEnded); }},
         {"process_resident_memory_bytes", "Memory, without the workers'.", ResidentBytes}});
    RETURN_IF_ERROR(metrics.status());
    metrics_ = *std::move(metrics);
    gate_.metrics = metrics_.get();
    metrics_address_ = address.WithPort(metrics_->port());
    return absl::OkStatus();
  }

  absl::Status ServeCalls() {
    ASSIGN_OR_RETURN(const auto credentials, ReadCredentials(options_));
    EnableHealthAndReflection();
    grpc::ServerBuilder builder;
    Configure(options_.limits, builder);
    std::vector<ListenAddress> addresses;
    std::vector<int> ports(options_.listen.size());
    for (const std::string& text : options_.listen) {
      ASSIGN_OR_RETURN(ListenAddress address, VetAddress(text, options_));
      builder.AddListeningPort(text, credentials, &ports[addresses.size()]);
      addresses.push_back(std::move(address));
    }
    builder.RegisterService(loop_service_.get()).RegisterService(order_service_.get());
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return absl::FailedPreconditionError(absl::StrCat(
          "cannot listen on ", absl::StrJoin(options_.listen, ", "),
          options_.tls_key_file.empty() ? "" : "; check the certificates and the key"));
    }
    for (const ListenAddress& address : addresses) {
      addresses_.push_back(address.WithPort(ports[addresses_.size()]));
    }
    for (const char* service : {"tickwise.v1.LoopService", "tickwise.v1.OrderService"}) {
      server_->GetHealthCheckService()->SetServingStatus(service, true);
    }
    return absl::OkStatus();
  }

  const ServerOptions options_;
  // Declared before the executor, since it may fork and no thread may have started by then.
  const std::unique_ptr<OrderRunner> runner_ =
      options_.fork_first_worker ? MakeRunnerWithForkedWorker(options_.limits) : MakeWorkerRunner();
  // More than there are cores, so that a long callback or two delay no other loop at all.
  Executor executor_{static_cast<int>(std::thread::hardware_concurrency()) + 2};
  Admission admission_{options_.limits};
  LoopRegistry loops_{options_.limits, executor_};
  std::unique_ptr<Metrics> metrics_;
  CallGate gate_{.limits = options_.limits, .tokens = std::nullopt};
  const Backend backend_{gate_, admission_, executor_, loops_, *runner_};
  const std::unique_ptr<grpc::Service> loop_service_ = MakeLoopService(backend_);
  const std::unique_ptr<grpc::Service> order_service_ = MakeOrderService(backend_);
  std::unique_ptr<grpc::Server> server_;
  std::vector<std::string> addresses_;
  std::string metrics_address_;
  std::once_flag shut_down_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options) {
  auto server = std::make_unique<GrpcServer>(std::move(options));
  RETURN_IF_ERROR(server->Start());
  return server;
}

}  // namespace tickwise::service
