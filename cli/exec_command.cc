#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interruption.h"
#include "runtimes/hunt/command/exec.h"
#include "runtimes/hunt/token.h"

namespace tickwise::cli {
namespace {

using runtimes::ClockedRun;

void Say(std::string_view message) {
  std::cerr << "tickwise: " << base::Printable(message) << "\n";
}

std::string DescribeMissed(size_t missed, size_t all) {
  return absl::StrCat(
      all == 1 ? "the token's point is gone, so nothing was delayed"
               : absl::StrCat(missed, " of the token's ", all, " points ",
                              missed == 1 ? "is" : "are", " gone"),
      ". Its line has changed, its test was renamed, moved or did not run, or this is not the "
      "folder of the hunt. 'tickwise hunt' gives a new token if the test is still flaky.");
}

class ExecCommand final : public Command {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "exec",
        .summary = "Run a Node command on a virtual clock, or make a flaky test fail",
        .parameters =
            {
                {"COMMAND", "After --: npm test, node --test, npx jest...", &command_},
                {"--token T", "Apply these delays, from hunt", &token_},
            },
        .notes =
            R"(The command really runs, with your permissions and your files. Waiting takes no time.

Examples:
  tickwise exec -- npm test
  tickwise exec --token TOKEN -- node --inspect-brk test/job.test.js

Exits as the command does, or with 124 if it hangs.)",
    };
  }

  absl::StatusOr<int> Run() override {
    if (command_.empty()) {
      return absl::InvalidArgumentError("exec needs a command, as in 'tickwise exec -- npm test'");
    }
    std::optional<hunt::Delays> delays;
    if (token_) {
      ASSIGN_OR_RETURN(delays, hunt::ParseToken(*token_));
    }
    CatchInterruptions();
    ASSIGN_OR_RETURN(const hunt::Execution execution, hunt::Exec(command_, delays, Interrupted));
    if (Interrupted()) return ExitCodeOfInterruption();

    const ClockedRun& run = execution.run;
    if (run.nodes == 0) {
      Say("the command never started a Node that Tickwise can steer: " + run.why_no_node);
      if (token_) return kExitBadInput;
    } else if (!run.outside_parties.empty()) {
      Say("time ran at real speed beside " + absl::StrJoin(run.outside_parties, ", "));
    }
    if (!execution.missed.empty()) Say(DescribeMissed(execution.missed.size(), delays->size()));
    if (run.end == ClockedRun::End::kHung) Say("ended a hang: " + run.hang);
    return hunt::ExitCodeOf(run);
  }

 private:
  std::vector<std::string> command_;
  std::optional<std::string> token_;
};

}  // namespace

std::unique_ptr<Command> MakeExecCommand() { return std::make_unique<ExecCommand>(); }

}  // namespace tickwise::cli
