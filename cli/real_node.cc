#include "cli/real_node.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/interruption.h"
#include "runtimes/controlled_node.h"
#include "runtimes/hunt/command/command_runner.h"
#include "runtimes/hunt/token.h"

namespace tickwise::cli {
namespace {

// A real run takes a thousand times as long as one in the model.
constexpr double kDefaultTimeoutSeconds = 60;

}  // namespace

absl::StatusOr<runtimes::RuntimeInfo> ProbeNode(const std::string& program) {
  return runtimes::ProbeRuntime(
      absl::StrCat("'", absl::StrReplaceAll(program, {{"'", "'\\''"}}), "'"));
}

std::string FirstDifference(const std::vector<std::string>& lines, int exit_code,
                            const base::SubprocessResult& actual) {
  if (actual.end != base::SubprocessResult::End::kExited) return "Node " + actual.DescribeEnd();
  const std::vector<std::string> printed = base::SplitLines(actual.out);
  if (printed != lines) {
    const auto index =
        static_cast<size_t>(std::ranges::mismatch(printed, lines).in1 - printed.begin());
    const auto quote = [index](const std::vector<std::string>& of) {
      return index < of.size() ? absl::StrCat("\"", base::Printable(of[index]), "\"") : "nothing";
    };
    return absl::StrCat("as line ", index + 1, " Node printed ", quote(printed),
                        ", and the order has ", quote(lines));
  }
  if (actual.code == exit_code) return "";
  return absl::StrCat("Node ", actual.DescribeEnd(), ", and the order has ", exit_code);
}

void ShowStatus(std::string_view text) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\x1b[K" << text;
}

absl::StatusOr<RealNode> RealNode::Open(const std::string& program, RealRunFlags flags) {
  absl::StatusOr<runtimes::RuntimeInfo> info = ProbeNode(program);
  if (!info.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("--node: ", info.status().message()));
  }
  if (!info->IsNode()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--node: ", base::Printable(program), " is not Node"));
  }
  return RealNode(program, std::move(flags), *std::move(info));
}

std::vector<std::string> RealNode::Command() const {
  std::vector<std::string> command;
  // In the command, so that the one that is printed with a token is all that it takes.
  if (!flags_.env.empty()) command.emplace_back("env");
  command.insert(command.end(), flags_.env.begin(), flags_.env.end());
  command.push_back(program_);
  command.push_back(flags_.script.starts_with('-') ? "./" + flags_.script : flags_.script);
  command.insert(command.end(), flags_.arguments.begin(), flags_.arguments.end());
  return command;
}

absl::StatusOr<std::string> RealNode::WhyNotPrinted(const v1::Order& order,
                                                    const std::string& profile) const {
  CatchInterruptions();
  runtimes::NodeCommand command = {.node = program_,
                                   .script = flags_.script,
                                   .arguments = flags_.arguments,
                                   .timeout = Options().budget.time,
                                   .interrupted = Interrupted};
  for (const std::string& variable : flags_.env) {
    const std::pair<std::string, std::string> pair =
        absl::StrSplit(variable, absl::MaxSplits('=', 1));
    command.env[pair.first] = pair.second;
  }
  absl::StatusOr<runtimes::NodeRun> run = runtimes::ReplayWitness(command, order.witness());
  if (absl::IsFailedPrecondition(run.status())) {
    return absl::StrCat("it cannot be tried on ", name(), ": ", run.status().message());
  }
  RETURN_IF_ERROR(run.status());
  // As the order has it.
  run->process.out = base::ToUtf8(run->process.out);
  const std::string difference = FirstDifference({order.lines().begin(), order.lines().end()},
                                                 order.exit_code(), run->process);
  if (difference.empty()) return "";
  return absl::StrCat(name(), " does not print the order of ", profile, ": ", difference);
}

sample::SampleOptions RealNode::Options() const {
  sample::SampleOptions options;
  options.budget.time = absl::Seconds(flags_.timeout_seconds.value_or(kDefaultTimeoutSeconds));
  options.budget.interrupted = Interrupted;
  if (flags_.max_runs) {
    options.budget.runs = static_cast<int>(std::min<uint64_t>(*flags_.max_runs, INT32_MAX));
  }
  if (flags_.max_stall_ms) {
    options.max_stall_ms =
        static_cast<int>(std::min<double>(*flags_.max_stall_ms, hunt::kMaxDelayMs));
  }
  options.max_orders = flags_.max_orders;
  options.show_progress = [name = name()](int runs, size_t orders) {
    ShowStatus(absl::StrCat("Sampling on ", name, ": ", base::Count(orders, "order"), " in ",
                            base::Count(runs, "run")));
  };
  return options;
}

absl::StatusOr<sample::Sample> RealNode::TakeSample(std::optional<sample::Sought> sought) const {
  hunt::CommandRunner runner(Command());
  sample::SampleOptions options = Options();
  options.sought = std::move(sought);
  sample::Sampler sampler(runner, std::move(options));
  const absl::Status status = sampler.Search();
  ShowStatus("");
  RETURN_IF_ERROR(status);
  return sampler.Result();
}

}  // namespace tickwise::cli
