#include "service/server.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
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
#include "base/status_macros.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/health_check_service_interface.h"
#include "service/convert/errors.h"
#include "service/server/grpc_services.h"
#include "service/server/listen_address.h"
#include "service/server/metrics_endpoint.h"
#include "service/server/port_credentials.h"
#include "service/workers/worker_runner.h"

namespace tickwise::service {
namespace {

constexpr int kMinClientPingIntervalMs = 10'000;
constexpr uint64_t kThreadsForShortCalls = 1024;
constexpr int kIdleThreads = 16;
// gRPC's own refusal does not name our flag, so it is left for requests far over the limit.
constexpr uint64_t kRequestSlackBytes = 16 << 20;
constexpr std::chrono::seconds kTrimInterval{5};
// The time that a shutdown gives finished calls to send their last messages.
constexpr absl::Duration kFlushTime = absl::Milliseconds(500);
// The time for a call that the gate has let through to reach its handler. Once gRPC is shutting
// down, it ends such a call as CANCELLED or INTERNAL.
constexpr std::chrono::milliseconds kArrivalTime{100};

int ToInt(uint64_t value) { return std::min<uint64_t>(value, std::numeric_limits<int>::max()); }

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

void Configure(const ServerOptions& options, grpc::ServerBuilder& builder) {
  const Limits& limits = options.limits;
  // Otherwise a second server could share the port, and take calls for this one's loops.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, ToInt(options.keepalive_ms));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, ToInt(options.keepalive_timeout_ms));
  // This one decides, though gRPC's guide names the last. Its default is a minute.
  builder.AddChannelArgument("grpc.http2.ping_timeout_ms", ToInt(options.keepalive_timeout_ms));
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

std::unique_ptr<OrderRunner> MakeRunnerFor(const ServerOptions& options) {
  const WorkerOptions workers{.cores = options.cores, .allow_unconfined = options.allow_unconfined};
  return options.fork_first_worker ? MakeRunnerWithForkedWorker(options.limits, workers)
                                   : MakeWorkerRunner(workers);
}

class GrpcServer final : public Server {
 public:
  explicit GrpcServer(ServerOptions options) : options_(std::move(options)) {}
  ~GrpcServer() override { GrpcServer::Shutdown(absl::ZeroDuration()); }

  absl::Status Start() {
    ASSIGN_OR_RETURN(Secrets secrets, Secrets::Read(options_, /*earlier=*/nullptr));
    gate_.SetSecrets(std::move(secrets));
    if (!options_.access_log.empty()) {
      ASSIGN_OR_RETURN(access_log_, AccessLog::Open(options_.access_log));
    }
    if (!options_.metrics_listen.empty()) RETURN_IF_ERROR(ServeMetrics());
    gate_.ReportTo(metrics_.get(), access_log_.get());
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

  absl::Status Reload() override {
    const absl::MutexLock lock(reloading_);
    absl::StatusOr<Secrets> secrets = Secrets::Read(options_, gate_.secrets().get());
    absl::Status status = secrets.status();
    if (secrets.ok()) gate_.SetSecrets(*std::move(secrets));
    // Apart from the secrets, so that neither a log's rotation nor a withdrawal waits for the
    // other.
    if (access_log_ != nullptr) {
      if (const absl::Status reopened = access_log_->Reopen(); !reopened.ok()) {
        LOG(ERROR) << reopened.message() << "; the old file stays in use";
      }
    }
    last_reload_ok_ = status.ok();
    return status;
  }

  void Shutdown(absl::Duration grace) override {
    std::call_once(shut_down_, [&] {
      if (server_ != nullptr) {
        server_->GetHealthCheckService()->Shutdown();
        // The port stays open meanwhile, so that a balancer's health check hears why.
        admission_.Drain(grace);
        // In this order, so that no client sees its loop interrupted.
        gate_.Close();
        loops_.InterruptAll();
        if (grace > absl::ZeroDuration()) {
          std::this_thread::sleep_until(gate_.last_passed() + kArrivalTime);
        }
        server_->Shutdown(absl::ToChronoTime(absl::Now() + std::min(grace, kFlushTime)));
      }
      loops_.InterruptAll();
      executor_.Stop();
    });
  }

 private:
  std::vector<Metrics::Reading> Readings() const {
    using enum Admission::Kind;
    return {
        {"tickwise_build_info",
         "The release and its commit.",
         [] { return 1; },
         {{"version", options_.version}, {"commit", options_.commit}}},
        {"tickwise_last_reload_ok", "0 while a bad file keeps old tokens or certificates in use.",
         [this] { return last_reload_ok_.load(); }},
        {"tickwise_access_log_dropped_total", "Lines that could not be written.",
         [this] { return access_log_ == nullptr ? 0 : access_log_->dropped_lines(); }},
        {"tickwise_loops", "Hosted loops.", [this] { return loops_.size(); }},
        {"tickwise_loop_memory_bytes", "Their estimated memory.",
         [this] { return loops_.bytes(); }},
        {"tickwise_runs", "Runs under way.", [this] { return admission_.count(kRun); }},
        {"tickwise_searches", "Searches under way.", [this] { return admission_.count(kSearch); }},
        {"tickwise_streams", "Open streams on loops.",
         [this] { return admission_.count(kAdvance); }},
        {"process_resident_memory_bytes", "Memory, without the workers'.", ResidentBytes}};
  }

  std::vector<Metrics::GaugeByIdentity> GaugesByIdentity() const {
    using enum Admission::Kind;
    return {{"tickwise_identity_loops", "An identity's hosted loops.",
             [this] { return loops_.SizeByIdentity(); }},
            {"tickwise_identity_loop_memory_bytes", "Their estimated memory.",
             [this] { return loops_.BytesByIdentity(); }},
            {"tickwise_identity_runs", "Its runs under way.",
             [this] { return admission_.CountByIdentity(kRun); }},
            {"tickwise_identity_searches", "Its searches under way.",
             [this] { return admission_.CountByIdentity(kSearch); }},
            {"tickwise_identity_streams", "Its open streams on loops.",
             [this] { return admission_.CountByIdentity(kAdvance); }}};
  }

  absl::Status ServeMetrics() {
    ServerOptions guards = options_;
    if (!options_.metrics_token_file.empty()) guards.allow_unauthenticated = true;
    ASSIGN_OR_RETURN(const ListenAddress address, VetAddress(options_.metrics_listen, guards));
    metrics_ = Metrics::Make(Readings(), GaugesByIdentity());
    const auto permits = [this](std::string_view authorization) {
      const std::shared_ptr<const Secrets> secrets = gate_.secrets();
      return !secrets->metrics_tokens || secrets->metrics_tokens->Identify(authorization);
    };
    ASSIGN_OR_RETURN(metrics_endpoint_, MetricsEndpoint::Serve(address, permits, [this] {
                       return metrics_->Scrape();
                     }));
    metrics_address_ = address.WithPort(metrics_endpoint_->port());
    return absl::OkStatus();
  }

  absl::Status ServeCalls() {
    EnableHealthAndReflection();
    grpc::ServerBuilder builder;
    Configure(options_, builder);
    std::vector<ListenAddress> addresses;
    std::vector<int> ports(options_.listen.size());
    for (const std::string& text : options_.listen) {
      ASSIGN_OR_RETURN(ListenAddress address, VetAddress(text, options_));
      credentials_.push_back(MakePortCredentials(gate_));
      builder.AddListeningPort(text, credentials_.back(), &ports[addresses.size()]);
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
  const std::unique_ptr<OrderRunner> runner_ = MakeRunnerFor(options_);
  // More than there are cores, so that a long callback or two delay no other loop at all.
  Executor executor_{static_cast<int>(std::thread::hardware_concurrency()) + 2};
  Admission admission_{options_.limits, options_.quotas};
  LoopRegistry loops_{options_.limits, executor_, options_.quotas};
  std::unique_ptr<AccessLog> access_log_;
  std::unique_ptr<Metrics> metrics_;
  CallGate gate_{options_.limits};
  absl::Mutex reloading_;
  std::atomic<bool> last_reload_ok_ = true;
  std::unique_ptr<MetricsEndpoint> metrics_endpoint_;
  std::vector<std::shared_ptr<grpc::ServerCredentials>> credentials_;
  const Backend backend_{gate_,  admission_, executor_,
                         loops_, *runner_,   !options_.token_file.empty()};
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
