#include "engine/loop/run.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/world/replay_world.h"
#include "engine/world/virtual_world.h"
#include "engine/world/witness.h"

namespace tickwise::engine {
namespace {

absl::StatusOr<RunResult> Replay(Subject& subject, std::string_view text, const RunLimits& limits,
                                 Observer& observer) {
  ASSIGN_OR_RETURN(const Witness witness, ParseWitness(text));
  if (witness.profile != subject.profile_name()) {
    return absl::InvalidArgumentError(absl::StrCat("the witness is for profile ",
                                                   absl::CEscape(witness.profile.substr(0, 40)),
                                                   ", not ", subject.profile_name()));
  }
  if (witness.fingerprint != subject.Fingerprint()) {
    return absl::InvalidArgumentError("the witness is for another script or program");
  }
  if (witness.mocha_timeout && !subject.UseMocha(*witness.mocha_timeout)) {
    return absl::InvalidArgumentError("the witness is for a test file that Mocha runs");
  }
  ReplayWorld world(witness);
  RunResult result = subject.Run(world, observer, limits);
  if (world.abandoned() || (IsProcessEnd(result.reason) && !world.UsedWholeWitness())) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the witness does not fit this run: it was cut short or edited, or the inputs differ",
        witness.profile == "browser"
            ? ", or it is from a release that sent no hashchange, readystatechange or pageshow"
            : ""));
  }
  return result;
}

// Keeps a seeded run's witness within bounds: a reading takes some 40 bytes until it is written.
constexpr size_t kMostStepsToRecord = 500'000;

RunResult RunSeeded(Subject& subject, uint64_t seed, RunLimits limits, Observer& observer) {
  Witness witness{.profile = std::string(subject.profile_name()),
                  .fingerprint = subject.Fingerprint()};
  VirtualWorld world(seed);
  world.RecordInto(witness);
  bool is_whole = true;
  limits.interrupted = [&, interrupted = std::move(limits.interrupted)] {
    const size_t steps = witness.readings.size() + witness.script_clock.size() +
                         witness.choices.size() + witness.busy_wait_readings.size();
    if (steps > kMostStepsToRecord) {
      is_whole = false;
      witness = {};
    }
    return interrupted();
  };
  RunResult result = subject.Run(world, observer, limits);
  if (is_whole && IsProcessEnd(result.reason)) result.witness = FormatWitness(witness);
  return result;
}

}  // namespace

absl::StatusOr<RunResult> RunOnce(Subject& subject, const RunOptions& options, Observer& observer) {
  if (options.witness && options.seed) {
    return absl::InvalidArgumentError("give a witness or a seed, not both");
  }
  if (options.witness) return Replay(subject, *options.witness, options.limits, observer);
  if (options.seed) return RunSeeded(subject, *options.seed, options.limits, observer);
  VirtualWorld world;
  return subject.Run(world, observer, options.limits);
}

}  // namespace tickwise::engine
