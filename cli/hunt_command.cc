#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/hunt/known_flaky.h"
#include "cli/hunt/reports.h"
#include "cli/interruption.h"
#include "runtimes/hunt/command/command_runner.h"
#include "runtimes/hunt/hunt.h"
#include "runtimes/hunt/token.h"

namespace tickwise::cli {
namespace {

constexpr int kMostJobs = 1024;
constexpr std::string_view kClearLine = "\r\x1b[K";

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

absl::Status CheckRange(std::string_view flag, int value, int most) {
  if (value >= 1 && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(flag, " takes 1 to ", most, ", not ", value));
}

absl::StatusOr<hunt::Shard> ParseShard(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  hunt::Shard shard;
  if (absl::SimpleAtoi(parts.first, &shard.index) && absl::SimpleAtoi(parts.second, &shard.count) &&
      shard.index >= 1 && shard.index <= shard.count) {
    return shard;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "--shard takes I/N with I from 1 to N, such as 2/4, not '", base::Printable(text), "'"));
}

// A report that cannot be written is better known before a long hunt than after it.
absl::Status CheckWritable(const std::optional<std::string>& path) {
  if (!path) return absl::OkStatus();
  std::error_code error;
  const bool exists = std::filesystem::exists(*path, error);
  const std::filesystem::path folder = std::filesystem::path(*path).parent_path() / ".";
  if (path->empty() || std::filesystem::is_directory(*path, error)) {
    return absl::InvalidArgumentError(absl::StrCat("cannot write '", *path, "': it is no file"));
  }
  if (access(exists ? path->c_str() : folder.c_str(), W_OK) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, absl::StrCat("cannot write ", *path));
}

void ShowProgress(const hunt::Progress& progress) {
  std::string line = progress.points == 0 ? "Running it with no delays..."
                                          : absl::StrCat(base::Count(progress.runs, "run"), ", ",
                                                         progress.points_tried, " of ",
                                                         base::Count(progress.points, "point"),
                                                         " tried, ", progress.flaky, " flaky");
  if (progress.inquiries > 0) absl::StrAppend(&line, ", checking ", progress.inquiries);
  // A line that wraps could not be cleared.
  winsize size = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line.resize(std::min<size_t>(line.size(), size.ws_col - 1));
  }
  std::cerr << kClearLine << line;
}

class HuntCommand final : public Command {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "hunt",
        .summary = "Find the flaky tests of a Node command, and the delay that fails each",
        .parameters =
            {
                {"COMMAND", "After --: npm test, node --test, npx jest...", &options_.command},
                {"--max-stall MS", "The most delay that a finding may need",
                 &options_.max_stall_ms},
                {"--runs N",
                 "Look for failures in N runs; shrinking and confirming come on top. By default, "
                 "as many as the plan takes",
                 &runs_},
                {"--time-limit SECONDS", "Stop by then, and report what was found", &time_limit_},
                {"--seed N", "For the random part of the plan", &options_.seed},
                {"--jobs N", "Runs at a time", &options_.jobs},
                {"--shard I/N", "Do part I of N, from 1, as on N machines", &shard_},
                {"--known-flaky FILE", "Exit with 0 for the flaky tests listed there", &known_},
                {"--json", "Print one JSON object", &json_},
                {"--junit FILE", "Also write JUnit XML", &junit_},
                {"--markdown FILE", "Also write Markdown", &markdown_},
            },
        .notes = R"(The command really runs, many times, with your permissions and your files.

Examples:
  tickwise hunt -- npm test
  tickwise hunt --time-limit 600 --junit flaky.xml -- npx vitest run

Exits with 0 if no test is flaky, with 1 if any is, and with 2 if the command
never starts a Node that can be steered.)",
    };
  }

  absl::StatusOr<int> Run() override {
    RETURN_IF_ERROR(ReadFlags());
    KnownFlaky known;
    if (known_) {
      ASSIGN_OR_RETURN(known, KnownFlaky::Read(*known_));
    }
    ASSIGN_OR_RETURN(hunt::Findings findings, Search());
    known.Apply(findings);

    const absl::Status junit =
        junit_ ? base::WriteFile(*junit_, HuntJunit(findings)) : absl::OkStatus();
    const absl::Status markdown =
        markdown_ ? base::WriteFile(*markdown_, HuntMarkdown(findings)) : absl::OkStatus();
    std::cout << (json_ ? HuntJson(findings) : HuntText(findings));
    RETURN_IF_ERROR(junit);
    RETURN_IF_ERROR(markdown);
    if (!std::ranges::all_of(findings.flaky, &hunt::Flake::known)) return kExitNegative;
    return Interrupted() ? ExitCodeOfInterruption() : kExitSuccess;
  }

 private:
  absl::Status ReadFlags() {
    if (options_.command.empty()) {
      return absl::InvalidArgumentError("hunt needs a command, as in 'tickwise hunt -- npm test'");
    }
    RETURN_IF_ERROR(CheckRange("--max-stall", options_.max_stall_ms, hunt::kMaxDelayMs));
    RETURN_IF_ERROR(CheckRange("--jobs", options_.jobs, kMostJobs));
    if (runs_ == 0u) return absl::InvalidArgumentError("--runs takes 1 or more, not 0");
    if (runs_) options_.runs = static_cast<int>(std::min<uint64_t>(*runs_, INT32_MAX));
    if (time_limit_ == 0.0) return absl::InvalidArgumentError("--time-limit takes more than 0");
    if (time_limit_) options_.time_limit = absl::Seconds(*time_limit_);
    if (shard_) {
      ASSIGN_OR_RETURN(options_.shard, ParseShard(*shard_));
    }
    RETURN_IF_ERROR(CheckWritable(junit_));
    return CheckWritable(markdown_);
  }

  absl::StatusOr<hunt::Findings> Search() {
    CatchInterruptions();
    options_.interrupted = Interrupted;
    const bool on_terminal = isatty(STDERR_FILENO);
    if (on_terminal) options_.show_progress = ShowProgress;
    hunt::CommandRunner runner(options_.command);
    absl::StatusOr<hunt::Findings> findings = hunt::Hunt(runner, options_);
    if (on_terminal) std::cerr << kClearLine;
    return findings;
  }

  hunt::HuntOptions options_ = {.command = {}, .jobs = UsableCores()};
  std::optional<uint64_t> runs_;
  std::optional<double> time_limit_;
  std::optional<std::string> shard_;
  std::optional<std::string> known_;
  std::optional<std::string> junit_;
  std::optional<std::string> markdown_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeHuntCommand() { return std::make_unique<HuntCommand>(); }

}  // namespace tickwise::cli
