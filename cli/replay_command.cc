#include <algorithm>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "base/json.h"
#include "base/scratch_folder.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interruption.h"
#include "cli/presentation.h"
#include "cli/real_node.h"
#include "cli/subject_command.h"
#include "cli/test_replay.h"
#include "clients/cpp/describe.h"
#include "clients/cpp/output.h"
#include "conformance/programs/program_printer.h"
#include "runtimes/controlled_node.h"
#include "runtimes/runtime_info.h"

namespace tickwise::cli {
namespace {

// What `run --witness` gives.
struct Prediction {
  std::vector<std::string> lines;
  int exit_code = 0;
  v1::RunResponse run;

  bool has_tests() const { return run.runner() != v1::TEST_RUNNER_UNSPECIFIED; }
};

class ReplayCommand final : public SubjectCommand {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "replay",
        .summary = "Make a real Node print the order of a witness",
        .parameters = WithCommonParameters({
            {"--witness W", "From prove, explore or check", &witness_, /*required=*/true},
            {"--node PATH", "The Node to run", &node_},
            {ProfileParameter().usage, "Must be the witness's, which is the default",
             ProfileParameter().target},
        }),
        .notes = R"(Node really runs the script, with your permissions and your files.

Example:
  tickwise explore examples/race.js
  tickwise replay examples/race.js --witness WITNESS --node /usr/bin/node

Exits with 0 if Node's output and exit code are the order's, and with 1 if not. For a
test file, the same tests must pass and fail.)",
    };
  }

 private:
  absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) override {
    ASSIGN_OR_RETURN(const std::string own_profile, runtimes::ProfileOfWitness(witness_));
    profile_ = has_profile() ? profile() : own_profile;
    ASSIGN_OR_RETURN(const Prediction expected, Predict(subject, client));

    // From here on there are files to remove, and a Node in a process group of its own to end.
    CatchInterruptions();
    ASSIGN_OR_RETURN(const base::ScratchFolder scratch, base::ScratchFolder::Create());
    ASSIGN_OR_RETURN(runtimes::NodeCommand command, Prepare(subject, scratch.path()));
    if (expected.run.runner() == v1::TEST_RUNNER_NODE) {
      command.env["NODE_OPTIONS"] = "--test-reporter=tap";
    }
    ASSIGN_OR_RETURN(const runtimes::NodeRun run, runtimes::ReplayWitness(command, witness_));
    if (Interrupted()) return ExitCodeOfInterruption();

    const std::string difference =
        expected.has_tests() ? FirstTestDifference(expected.run, run.process)
                             : FirstDifference(expected.lines, expected.exit_code, run.process);
    Report(expected, run, difference);
    return difference.empty() ? kExitSuccess : kExitNegative;
  }

  absl::StatusOr<Prediction> Predict(const files::SubjectMessage& subject,
                                     const Client& client) const {
    v1::RunRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile_);
    request.set_witness(witness_);
    request.set_max_callbacks(max_callbacks());
    request.set_time_limit_ms(time_limit_ms());
    ASSIGN_OR_RETURN(const v1::RunResponse run, client.Run(request));
    // What comes after a failed test need not be modelled, or end.
    const bool test_fails = std::ranges::any_of(run.tests(), &v1::TestResult::has_failure);
    if (!EndedByItself(run.result()) && !test_fails) {
      return absl::AbortedError(run.result().message());
    }
    PrintWarnings(run.result().warnings());
    std::string bytes;
    for (const v1::Output& output : run.output()) {
      if (output.stream() == v1::OUTPUT_STREAM_STDOUT) bytes += OutputBytes(output);
    }
    return Prediction{base::SplitLines(bytes), run.result().exit_code(), run};
  }

  // What Node cannot open by itself is written into `folder`.
  absl::StatusOr<runtimes::NodeCommand> Prepare(const files::SubjectMessage& subject,
                                                const std::filesystem::path& folder) const {
    runtimes::NodeCommand command{.node = node_, .script = path()};
    command.interrupted = Interrupted;
    command.timeout = absl::Milliseconds(time_limit_ms());
    std::string source;
    if (const auto* script = std::get_if<v1::Script>(&subject)) {
      command.arguments.assign(script->argv().begin(), script->argv().end());
      command.env.insert(script->env().begin(), script->env().end());
      const std::filesystem::path name = std::filesystem::path(script->entry()).filename();
      std::error_code error;
      if (std::filesystem::is_regular_file(path(), error) &&
          name == std::filesystem::path(path()).filename()) {
        return command;
      }
      command.script = folder / name;
      source = script->files().at(script->entry());
    } else {
      ASSIGN_OR_RETURN(const auto printed,
                       conformance::PrintProgram(std::get<v1::Program>(subject), profile_));
      for (const conformance::Caveat& caveat : printed.caveats) {
        if (caveat.kind == conformance::Caveat::Kind::kDiffers)
          PrintWarnings(std::vector{caveat.text});
      }
      command.script = folder / "program.cjs";
      source = printed.source;
    }
    RETURN_IF_ERROR(base::WriteFile(command.script, source));
    return command;
  }

  void Report(const Prediction& expected, const runtimes::NodeRun& run,
              const std::string& difference) const {
    const base::SubprocessResult& process = run.process;
    if (json()) {
      const bool exited = process.end == base::SubprocessResult::End::kExited;
      std::cout << base::ToJson(base::JsonObject()
                                    .Add("reproduced", difference.empty())
                                    .Add("reason", difference)
                                    .Add("lines", base::SplitLines(process.out))
                                    .Add("errorLines", base::SplitLines(process.err))
                                    .Add("exitCode", exited ? process.code : -1)
                                    .Add("expectedLines", expected.lines)
                                    .Add("expectedExitCode", expected.exit_code)
                                    .Add("departures", run.departures)
                                    .Add("profile", profile_))
                << "\n";
      return;
    }
    std::cout << process.out;
    std::cerr << process.err;
    if (difference.empty()) {
      std::cerr << "Reproduced: " << node_
                << (expected.has_tests() ? " passed and failed the same tests as the witness.\n"
                                         : " printed the witness's order.\n");
    } else {
      std::cerr << "Not reproduced: " << difference << ".\n";
      std::cerr << ProfileHint();
    }
  }

  std::string ProfileHint() const {
    const absl::StatusOr<runtimes::RuntimeInfo> info = ProbeNode(node_);
    if (!info.ok()) return "";
    PrintWarnings(runtimes::WarningsAbout(*info));
    const std::string own =
        runtimes::ProfileOfNode(info->node_version, info->uv_version).value_or(profile_);
    if (own == profile_) return "";
    return absl::StrCat("The witness is for ", profile_, ", but this Node schedules as ", own,
                        ". Explore with --profile ", own, ".\n");
  }

  std::string witness_;
  std::string node_ = "node";
  std::string profile_;
};

}  // namespace

std::unique_ptr<Command> MakeReplayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace tickwise::cli
