#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/log/globals.h"
#include "absl/log/log.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/version/version.h"
#include "cli/commands.h"
#include "cli/serve_signals.h"
#include "cli/units.h"
#include "service/server.h"

namespace tickwise::cli {
namespace {

constexpr std::string_view kDefaultAddress = "127.0.0.1:50051";
// Any limit up to this can be added to a time or a size without overflow.
constexpr uint64_t kHighestLimit = 1'000'000'000'000;

struct LimitFlag {
  std::string_view name;
  uint64_t service::Limits::* field;
  std::string_view help;
};

constexpr auto kLimitFlags = std::to_array<LimitFlag>({
    {"--max-request-bytes", &service::Limits::max_request_bytes, "Size of one request"},
    {"--max-source-bytes", &service::Limits::max_source_bytes, "Size of a script's files together"},
    {"--max-callbacks", &service::Limits::max_callbacks, "Callbacks that one call may ask to run"},
    {"--max-output-bytes", &service::Limits::max_output_bytes, "Output that one run may ask for"},
    {"--max-call-ms", &service::Limits::max_call_ms, "Working time that one call may ask for"},
    {"--max-pending-callbacks", &service::Limits::max_pending_callbacks,
     "Callbacks waiting in one loop"},
    {"--max-retained-events", &service::Limits::max_retained_events,
     "Past events that one loop keeps"},
    {"--max-history-bytes", &service::Limits::max_history_bytes,
     "History that one loop keeps for export"},
    {"--max-callback-cpu-ms", &service::Limits::max_callback_cpu_ms,
     "CPU time of one callback of a hosted loop"},
    {"--max-worker-memory-bytes", &service::Limits::max_worker_memory_bytes,
     "Memory of a script's process"},
    {"--max-loops", &service::Limits::max_loops, "Hosted loops"},
    {"--max-loop-memory-bytes", &service::Limits::max_loop_memory_bytes,
     "Memory of all hosted loops"},
    {"--max-memory-bytes", &service::Limits::max_memory_bytes,
     "Memory of the server's own process"},
    {"--max-searches", &service::Limits::max_searches, "Searches at once"},
    {"--max-runs", &service::Limits::max_runs, "Run calls at once"},
    {"--max-streams", &service::Limits::max_streams,
     "Advance, WatchEvents and Attach calls at once"},
    {"--max-write-stall-ms", &service::Limits::max_write_stall_ms,
     "How long a run or a search waits for its client"},
    {"--loop-idle-ms", &service::Limits::loop_idle_ms, "How long an unused loop is kept"},
});

struct QuotaFlag {
  std::string_view name;
  service::Quota service::Quotas::* field;
  std::string_view help;
};

constexpr auto kQuotaFlags = std::to_array<QuotaFlag>({
    {"--quota-loops", &service::Quotas::loops, "One identity's hosted loops"},
    {"--quota-loop-memory-bytes", &service::Quotas::loop_memory_bytes, "Their memory"},
    {"--quota-runs", &service::Quotas::runs, "Its Run calls at once"},
    {"--quota-searches", &service::Quotas::searches, "Its searches at once"},
    {"--quota-streams", &service::Quotas::streams, "Its streams on loops at once"},
});

Unit UnitOf(std::string_view flag) {
  if (flag.ends_with("-bytes")) return Unit::kBytes;
  return flag.ends_with("-ms") ? Unit::kMilliseconds : Unit::kNone;
}

std::string UsageOf(std::string_view flag) {
  const Unit unit = UnitOf(flag);
  return absl::StrCat(flag, unit == Unit::kNone ? " N" : unit == Unit::kBytes ? " SIZE" : " TIME");
}

Parameter Quantity(std::string_view flag, std::string_view help, uint64_t& target) {
  return {
      .usage = UsageOf(flag), .help = std::string(help), .target = &target, .unit = UnitOf(flag)};
}

absl::Status CheckRange(std::string_view flag, uint64_t value) {
  if (value > 0 && value <= kHighestLimit) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(flag, " must be from 1 to ", kHighestLimit));
}

// Each text is N or NAME=N. A certificate's name has "=" in it.
absl::StatusOr<service::Quota> ParseQuota(std::string_view flag,
                                          const std::vector<std::string>& texts) {
  service::Quota quota;
  std::set<std::string> names;
  for (const std::string_view text : texts) {
    const size_t equals = text.rfind('=');
    const bool is_named = equals != std::string_view::npos;
    const std::optional<uint64_t> value =
        ParseQuantity(is_named ? text.substr(equals + 1) : text, UnitOf(flag));
    if (!value) {
      return absl::InvalidArgumentError(
          absl::StrCat(flag, " takes ", DescribeQuantity(UnitOf(flag)),
                       ", alone or after NAME=, not '", base::Printable(text), "'"));
    }
    const std::string name(is_named ? absl::StripAsciiWhitespace(text.substr(0, equals)) : "");
    if (!names.insert(name).second) {
      return absl::InvalidArgumentError(absl::StrCat(
          flag, " has two values for ", is_named ? base::Printable(name) : "every identity",
          "; a comma separates values, so write 1000 and not 1,000"));
    }
    (is_named ? quota.by_identity[name] : quota.usual) = *value;
  }
  return quota;
}

void Reload(service::Server& server) {
  if (const absl::Status status = server.Reload(); !status.ok()) {
    LOG(ERROR) << "Not reloaded, so the old tokens and certificates stay: " << status.message();
  } else {
    LOG(INFO) << "Reloaded";
  }
}

class ServeCommand final : public Command {
 public:
  CommandSyntax Syntax() override;
  absl::StatusOr<int> Run() override;

 private:
  absl::Status CompleteOptions();

  service::ServerOptions options_;
  std::array<std::vector<std::string>, kQuotaFlags.size()> quotas_;
  uint64_t grace_ms_ = 10'000;
  bool until_stdin_closes_ = false;
};

CommandSyntax ServeCommand::Syntax() {
  CommandSyntax syntax{
      .name = "serve",
      .summary = "Host the gRPC service",
      .parameters =
          {
              {"--listen ADDRESS",
               absl::StrCat("HOST:PORT or unix:PATH; port 0 picks a free one. May be repeated. "
                            "Default: ",
                            kDefaultAddress),
               &options_.listen},
              {"--tls-cert FILE", "The server's certificate chain (PEM)",
               &options_.tls_certificate_file},
              {"--tls-key FILE", "Its private key (PEM)", &options_.tls_key_file},
              {"--tls-client-ca FILE", "Require a client certificate from this authority",
               &options_.tls_client_ca_file},
              {"--token-file FILE", "Require a bearer token; each line is NAME TOKEN",
               &options_.token_file},
              {"--allow-unauthenticated", "Listen beyond loopback with neither of the last two",
               &options_.allow_unauthenticated},
              {"--metrics-listen ADDRESS", "Serve Prometheus metrics at HOST:PORT/metrics",
               &options_.metrics_listen},
              {"--metrics-token-file FILE", "Require one of these bearer tokens for /metrics",
               &options_.metrics_token_file},
              {"--access-log FILE", "Add a line of JSON for each call; - for standard output",
               &options_.access_log},
              {"--cores N", "Long scripts and programs that compute at once (default: one a core)",
               &options_.cores},
              {"--allow-unconfined", "Run scripts even where seccomp cannot confine them",
               &options_.allow_unconfined},
              Quantity("--keepalive-ms", "How long a connection is quiet before it is pinged",
                       options_.keepalive_ms),
              Quantity("--keepalive-timeout-ms", "How long a ping may go unanswered",
                       options_.keepalive_timeout_ms),
              Quantity("--grace-ms", "How long calls may go on after SIGTERM", grace_ms_),
              {"--until-stdin-closes", "Also stop when standard input ends, as when a parent dies",
               &until_stdin_closes_},
          },
      .notes = R"(Prints "Listening on ADDRESS" on standard error once it takes calls.
Hosted loops are kept in memory only, and are lost when it stops. SIGHUP reads the
tokens and certificates again, and reopens the access log.

A flag that is not given comes from its variable (TICKWISE_MAX_RUNS for --max-runs), or else
from the file of --config (max-runs = 32). A SIZE is like 2GiB, and a TIME like 90s. A quota
holds for each identity, or as NAME=N for one, and may be repeated.

Examples:
  tickwise serve --config /etc/tickwise/tickwise.toml
  tickwise serve
  tickwise serve --listen unix:/tmp/tickwise.sock
  tickwise serve --listen 0.0.0.0:50051 --tls-cert cert.pem --tls-key key.pem --token-file tokens)",
      .configurable = true,
  };
  for (const LimitFlag& flag : kLimitFlags) {
    syntax.parameters.push_back(Quantity(flag.name, flag.help, options_.limits.*flag.field));
    syntax.parameters.back().group = "LIMITS";
  }
  for (size_t i = 0; i < kQuotaFlags.size(); ++i) {
    syntax.parameters.push_back({.usage = UsageOf(kQuotaFlags[i].name),
                                 .help = std::string(kQuotaFlags[i].help),
                                 .target = &quotas_[i],
                                 .group = "QUOTAS",
                                 .check = [i](const std::vector<std::string>& texts) {
                                   return ParseQuota(kQuotaFlags[i].name, texts).status();
                                 }});
  }
  return syntax;
}

absl::Status ServeCommand::CompleteOptions() {
  for (const LimitFlag& flag : kLimitFlags) {
    RETURN_IF_ERROR(CheckRange(flag.name, options_.limits.*flag.field));
  }
  RETURN_IF_ERROR(CheckRange("--keepalive-ms", options_.keepalive_ms));
  RETURN_IF_ERROR(CheckRange("--keepalive-timeout-ms", options_.keepalive_timeout_ms));
  for (size_t i = 0; i < kQuotaFlags.size(); ++i) {
    ASSIGN_OR_RETURN(options_.quotas.*kQuotaFlags[i].field,
                     ParseQuota(kQuotaFlags[i].name, quotas_[i]));
  }
  if (options_.listen.empty()) options_.listen.emplace_back(kDefaultAddress);
  options_.version = base::kVersion;
  options_.commit = base::Commit();
  return absl::OkStatus();
}

absl::StatusOr<int> ServeCommand::Run() {
  RETURN_IF_ERROR(CompleteOptions());
  // A log that nobody reads any more must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfo);
  const ServeSignals signals;
  ASSIGN_OR_RETURN(const std::unique_ptr<service::Server> started,
                   service::Server::Start(options_));
  service::Server& server = *started;

  for (const std::string& address : server.addresses()) {
    std::cerr << "Listening on " + address + "\n";
  }
  if (!server.metrics_address().empty()) {
    std::cerr << "Metrics on " + server.metrics_address() + "\n";
  }
  NotifyServiceManager("READY=1");
  while (signals.Await(until_stdin_closes_) == ServeSignals::Request::kReload) Reload(server);
  LOG(INFO) << "Draining for up to " << grace_ms_ << " ms";
  server.Shutdown(absl::Milliseconds(std::min(grace_ms_, kHighestLimit)));
  LOG(INFO) << "Stopped";
  return kExitSuccess;
}

}  // namespace

std::unique_ptr<Command> MakeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace tickwise::cli
