#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "absl/log/globals.h"
#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "cli/commands.h"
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

// Construct it before any thread starts, so that all of them leave the signals to it.
class StopRequest {
 public:
  StopRequest() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // Afterwards a signal ends the process at once.
  void Await(bool or_end_of_input) const {
    const int signals = signalfd(-1, &signals_, SFD_CLOEXEC);
    PCHECK(signals >= 0);
    std::array<pollfd, 2> sources = {{{signals, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
    for (bool stop = false; !stop;) {
      if (poll(sources.data(), or_end_of_input ? 2 : 1, -1) < 0) continue;
      signalfd_siginfo ignored{};
      const bool signalled = sources[0].revents != 0;
      stop = read(signalled ? signals : STDIN_FILENO, &ignored, sizeof(ignored)) <= 0 || signalled;
    }
    close(signals);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }

 private:
  sigset_t signals_{};
};

class ServeCommand final : public Command {
 public:
  CommandSyntax Syntax() override;
  absl::StatusOr<int> Run() override;

 private:
  service::ServerOptions options_;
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
              {"--grace-ms N", "How long calls may go on after SIGTERM", &grace_ms_},
              {"--until-stdin-closes", "Also stop when standard input ends, as when a parent dies",
               &until_stdin_closes_},
          },
      .notes = R"(Prints "Listening on ADDRESS" on standard error once it takes calls.
Hosted loops are kept in memory only, and are lost when it stops.

Examples:
  tickwise serve
  tickwise serve --listen unix:/tmp/tickwise.sock
  tickwise serve --listen 0.0.0.0:50051 --tls-cert cert.pem --tls-key key.pem --token-file tokens)",
  };
  for (const LimitFlag& flag : kLimitFlags) {
    syntax.parameters.push_back({.usage = absl::StrCat(flag.name, " N"),
                                 .help = std::string(flag.help),
                                 .target = &(options_.limits.*flag.field),
                                 .group = "LIMITS"});
  }
  return syntax;
}

absl::StatusOr<int> ServeCommand::Run() {
  for (const LimitFlag& flag : kLimitFlags) {
    const uint64_t limit = options_.limits.*flag.field;
    if (limit == 0 || limit > kHighestLimit) {
      return absl::InvalidArgumentError(
          absl::StrCat(flag.name, " must be from 1 to ", kHighestLimit));
    }
  }
  if (options_.listen.empty()) options_.listen.emplace_back(kDefaultAddress);
  // A log that nobody reads any more must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfo);
  const StopRequest stop_request;
  ASSIGN_OR_RETURN(const std::unique_ptr<service::Server> started,
                   service::Server::Start(options_));
  service::Server& server = *started;

  for (const std::string& address : server.addresses()) {
    std::cerr << "Listening on " + address + "\n";
  }
  if (!server.metrics_address().empty()) {
    std::cerr << "Metrics on " + server.metrics_address() + "\n";
  }
  stop_request.Await(until_stdin_closes_);
  LOG(INFO) << "Draining for up to " << grace_ms_ << " ms";
  server.Shutdown(absl::Milliseconds(std::min(grace_ms_, kHighestLimit)));
  LOG(INFO) << "Stopped";
  return kExitSuccess;
}

}  // namespace

std::unique_ptr<Command> MakeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace tickwise::cli
