// The search for flaky tests (docs/hunting.md). `tickwise hunt` calls it, and it returns when the
// hunt is over. It decides everything on the calling thread, and starts others only to wait for
// runs.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "runtimes/hunt/exploration.h"
#include "runtimes/hunt/findings.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

struct Progress {
  int runs = 0;
  int points = 0;
  int points_tried = 0;
  int flaky = 0;
  // Failures that are being shrunk or confirmed.
  int inquiries = 0;
};

struct HuntOptions {
  // Only for the findings. The runner knows what to run.
  std::vector<std::string> command;
  // The most that the delays of one finding add up to.
  int max_stall_ms = 200;
  // How many runs look for failures. Those that only shrink or confirm one come on top. If absent,
  // the plan reaches every line, and goes on for as long as that is cheap.
  std::optional<int> runs = std::nullopt;
  absl::Duration time_limit = absl::InfiniteDuration();
  uint64_t seed = 0;
  int jobs = 1;
  Shard shard = {};

  // Polled on any thread. The findings so far are then returned.
  std::function<bool()> interrupted = [] { return false; };
  std::function<void(const Progress&)> show_progress = [](const Progress&) {};
};

absl::StatusOr<Findings> Hunt(Runner& runner, const HuntOptions& options);

}  // namespace tickwise::hunt
