#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "absl/base/log_severity.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "base/version/version.h"
#include "cli/binary.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/prove_command.h"

namespace {

// Otherwise the next socket would take a closed stream's number, and get its text. Each is opened
// the wrong way round, so that using it still fails.
void OccupyClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (const absl::Status status = tickwise::cli::HandOverIfGrpcIsNeeded(argc, argv); !status.ok()) {
    std::cerr << "tickwise: " << status.message() << "\n";
    return tickwise::cli::kExitBadInput;
  }
  OccupyClosedStreams();
  // The libraries log errors that they also return, and those are reported in our own words.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);

  const tickwise::cli::ProgramSyntax program = {
      .name = "tickwise",
      .summary =
          "Finds flaky tests on real Node. Runs scripts on an event loop with Node's exact "
          "scheduling, and lists every order that they can print.",
      .version = tickwise::base::VersionAndCommit(),
      .notes = R"(Examples:
  tickwise hunt -- npm test                        find flaky tests, and what fails each
  tickwise exec -- npm test                        run them with no waiting
  tickwise prove job.test.js                       can any timing make a test fail?
  tickwise run app.js --trace                      show each callback's time and phase
  tickwise explore app.js                          list every order that Node can print
  node app.js | tickwise check app.js --observed - judge an output
  tickwise diff app.js --profiles node10,node24    does an upgrade change the order?
  tickwise view app.js -o app.html                 step through it in a browser
  tickwise conform                                 check the service against real Node's orders
  tickwise serve                                   host loops for gRPC clients

'tickwise COMMAND --help' has each command's flags. Exit code 2 means bad usage or input.)",
  };
  // In the order of --help.
  std::array commands = {
      tickwise::cli::MakeHuntCommand(),    tickwise::cli::MakeExecCommand(),
      tickwise::cli::MakeProveCommand(),   tickwise::cli::MakeRunCommand(),
      tickwise::cli::MakeExploreCommand(), tickwise::cli::MakeCheckCommand(),
      tickwise::cli::MakeDiffCommand(),    tickwise::cli::MakeReplayCommand(),
      tickwise::cli::MakeViewCommand(),    tickwise::cli::MakeConformCommand(),
      tickwise::cli::MakeServeCommand(),   tickwise::cli::MakeProfilesCommand(),
      tickwise::cli::MakePackCommand(),
  };
  const auto end = std::remove(commands.begin(), commands.end(), nullptr);
  return tickwise::cli::RunCommandLine(program, {commands.begin(), end}, argc, argv);
}
