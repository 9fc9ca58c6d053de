#include "conformance/testees/schedules.h"

#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/subprocess.h"
#include "runtimes/hunt/command/command_runner.h"

namespace tickwise::conformance {
namespace {

// As in `hunt`.
constexpr int kMaxStallMs = 200;
constexpr hunt::Span kLongestCase = {.real = absl::Seconds(10), .on_clock = absl::Minutes(1)};

std::string Describe(const hunt::Delays& delays, const std::vector<hunt::Point>& points) {
  std::string text;
  for (const hunt::Point& point : points) {
    if (!delays.contains(point.id)) continue;
    absl::StrAppend(&text, text.empty() ? "if " : " and ",
                    hunt::Describe(point, delays.at(point.id)).condition);
  }
  return text;
}

}  // namespace

absl::StatusOr<RuntimeRun> Schedules::Next() {
  if (!node_.info.IsNode() || (survey_ && !plan_->HasWork(hunt::Depth::kEndless))) {
    return node_.Run(staged_, 1);
  }
  hunt::RunRequest request;
  request.survey = !survey_;
  if (survey_) request.delays = plan_->Next().delays;
  absl::StatusOr<hunt::RunRecord> record = RunOnClock(request);
  if (!survey_) {
    survey_ = record.value_or(hunt::RunRecord());
    std::vector<const hunt::Point*> points;
    for (const hunt::Point& point : survey_->points) points.push_back(&point);
    plan_.emplace(std::move(points), kMaxStallMs, /*seed=*/1);
    if (absl::IsFailedPrecondition(record.status())) return node_.Run(staged_, 1);
  }
  RETURN_IF_ERROR(record.status());

  const hunt::Outcome& outcome = record->outcome;
  const std::string condition = staged_.WithoutFolder(Describe(request.delays, survey_->points));
  if (outcome.hangs) {
    return absl::AbortedError(absl::StrCat("the runtime hung", condition.empty() ? "" : " ",
                                           condition, ": ", staged_.WithoutFolder(outcome.error)));
  }
  ASSIGN_OR_RETURN(
      RuntimeRun run,
      InterpretRun({.code = outcome.exit_code, .out = outcome.out, .err = outcome.error}, staged_));
  run.condition = condition;
  return run;
}

absl::StatusOr<hunt::RunRecord> Schedules::RunOnClock(hunt::RunRequest request) const {
  const absl::Time deadline = absl::Now() + node_.timeout;
  request.usual = kLongestCase;
  request.thorough = true;
  request.stop = [&] { return node_.interrupted() || absl::Now() > deadline; };
  hunt::CommandRunner runner(
      base::ShellCommand("unset FORCE_COLOR; export NO_COLOR=1; " + node_.command, staged_.path));
  ASSIGN_OR_RETURN(hunt::RunRecord record, runner.Run(request));
  if (!record.stopped) return record;
  return node_.interrupted() ? absl::CancelledError("interrupted")
                             : absl::AbortedError("the runtime timed out");
}

}  // namespace tickwise::conformance
