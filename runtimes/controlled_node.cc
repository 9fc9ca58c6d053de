#include "runtimes/controlled_node.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/file.h"
#include "base/scratch_folder.h"
#include "base/status_macros.h"
#include "engine/world/witness.h"
#include "runtimes/preload/files.h"
#include "runtimes/preload/plan.h"
#include "runtimes/preload_folder/preload_folder.h"

namespace tickwise::runtimes {
namespace {

using preload::Plan;
using preload::PlanStep;

std::vector<PlanStep> StepsOf(const engine::Witness& witness) {
  std::vector<PlanStep> steps;
  for (const engine::Witness::Reading& reading : witness.readings) {
    steps.push_back({reading.is_poll ? PlanStep::Kind::kPoll : PlanStep::Kind::kReading,
                     reading.value.count()});
    for (const engine::OperationId id : reading.ready)
      steps.push_back({PlanStep::Kind::kOperation, id});
  }
  return steps;
}

// For script_values.cjs: a JSON array of microseconds, with null for a plain busy-wait's reading.
std::string ScriptReadingsOf(const engine::Witness& witness) {
  std::vector<std::string> readings;
  auto unseen = witness.busy_wait_readings.begin();
  for (size_t seen = 0; seen <= witness.script_clock.size(); ++seen) {
    for (; unseen != witness.busy_wait_readings.end() && *unseen == seen; ++unseen) {
      readings.emplace_back("null");
    }
    if (seen < witness.script_clock.size()) {
      readings.push_back(absl::StrCat(witness.script_clock[seen].count()));
    }
  }
  return absl::StrCat("[", absl::StrJoin(readings, ","), "]");
}

template <typename T>
std::string_view BytesOf(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

base::SubprocessOptions OptionsFor(const NodeCommand& command,
                                   const std::filesystem::path& folder) {
  base::SubprocessOptions options;
  options.argv = {command.node, "--require", folder / "start.cjs", "--", command.script};
  options.argv.insert(options.argv.end(), command.arguments.begin(), command.arguments.end());
  options.env = command.env;
  // It would colour the numbers that console.log prints.
  options.env["FORCE_COLOR"] = "";
  options.env["LD_PRELOAD"] = folder / "preload.so";
  options.env[preload::kPlanVariable] = folder / "plan";
  // The model's pool, and all file operations on it.
  options.env["UV_THREADPOOL_SIZE"] = absl::StrCat(engine::kPoolThreads);
  options.env["UV_USE_IO_URING"] = "0";
  options.timeout = command.timeout;
  options.interrupted = command.interrupted;
  options.max_output_bytes = base::kMaxFileBytes;
  return options;
}

absl::StatusOr<NodeRun> RunWithPlan(const NodeCommand& command, Plan plan,
                                    std::span<const PlanStep> steps,
                                    std::string_view script_readings) {
  ASSIGN_OR_RETURN(const base::ScratchFolder scratch, MakePreloadFolder());
  const std::filesystem::path& folder = scratch.path();
  absl::Status written =
      base::WriteFile(folder / "plan", absl::StrCat(BytesOf<Plan>({&plan, 1}), BytesOf(steps)));
  for (const base::EmbeddedFile& file : PreloadFiles()) {
    written.Update(
        base::WriteFile(folder / std::filesystem::path(file.path).filename(), file.contents));
  }
  if (!script_readings.empty()) {
    written.Update(base::WriteFile(folder / "readings.json", script_readings));
  }
  RETURN_IF_ERROR(written);

  ASSIGN_OR_RETURN(base::SubprocessResult process,
                   base::RunSubprocess(OptionsFor(command, folder)));
  ASSIGN_OR_RETURN(const std::string answer, base::ReadFile(folder / "plan"));
  std::memcpy(&plan, answer.data(), std::min(answer.size(), sizeof(plan)));
  if (plan.took_control == 0 && process.end != base::SubprocessResult::End::kInterrupted) {
    return absl::FailedPreconditionError(absl::StrCat(
        command.node, " ", process.DescribeEnd(), " before the script began under our control. ",
        "That needs a Node that is linked to glibc, and a TMPDIR that allows running programs.",
        process.err.empty() ? "" : " It said:\n", process.err));
  }
  return NodeRun{std::move(process), plan.departures};
}

}  // namespace

absl::StatusOr<NodeRun> ReplayWitness(const NodeCommand& command, std::string_view witness) {
  ASSIGN_OR_RETURN(const engine::Witness parsed, engine::ParseWitness(witness));
  const Plan plan{
      .mode = Plan::Mode::kWitness,
      .pipe_room = parsed.pipe_write == engine::PipeWrite::kAtOnce ? -1 : parsed.pipe_room,
      .pipe_waits_for_reader = parsed.pipe_write == engine::PipeWrite::kWhenRead ? 1U : 0U};
  NodeCommand full = command;
  if (parsed.mocha_timeout) {
    full.env["TICKWISE_MOCHA_TIMEOUT"] = absl::StrCat(parsed.mocha_timeout->count());
  }
  return RunWithPlan(full, plan, StepsOf(parsed), ScriptReadingsOf(parsed));
}

absl::StatusOr<NodeRun> RunErratically(const NodeCommand& command, uint64_t seed) {
  return RunWithPlan(command, {.mode = Plan::Mode::kErratic, .seed = seed}, {}, "");
}

absl::StatusOr<std::string> ProfileOfWitness(std::string_view witness) {
  ASSIGN_OR_RETURN(const engine::Witness parsed, engine::ParseWitness(witness));
  return parsed.profile;
}

}  // namespace tickwise::runtimes
