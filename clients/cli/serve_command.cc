#include <csignal>
#include <iostream>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "clients/cli/commands.h"
#include "service/server.h"

namespace tickwise {
namespace {

class ServeCommand final : public Command {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "serve",
        .summary = "Host the gRPC service",
        .parameters = {{"--listen ADDRESS", "HOST:PORT or unix:PATH (default: 127.0.0.1:50051)",
                        &options_.listen}},
        .notes = "Example:\n  tickwise serve --listen 127.0.0.1:0",
    };
  }

  absl::StatusOr<int> Run() override {
    // Before any thread starts, so that all of them leave these signals to sigwait.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    if (options_.listen.empty()) options_.listen = {"127.0.0.1:50051"};
    const absl::StatusOr<std::unique_ptr<Server>> server = Server::Start(options_);
    if (!server.ok()) return server.status();
    for (const std::string& address : (*server)->addresses()) {
      std::cerr << "Listening on " + address + "\n";
    }
    int signal = 0;
    sigwait(&signals, &signal);
    (*server)->Shutdown(absl::Seconds(5));
    return kExitSuccess;
  }

 private:
  ServerOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace tickwise
