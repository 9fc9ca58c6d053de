// Runs a real Node with its clocks, polls and thread pool under our control, on Linux with glibc.
// Replay and the conformance harness call it, and it blocks the calling thread while Node runs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/subprocess.h"

namespace tickwise::runtimes {

struct NodeCommand {
  // A path, or a name on PATH.
  std::string node;
  // A path.
  std::string script;
  std::vector<std::string> arguments = {};
  std::map<std::string, std::string> env = {};
  // Real time. Timers take none.
  absl::Duration timeout = absl::Seconds(10);
  std::function<bool()> interrupted = [] { return false; };
};

struct NodeRun {
  base::SubprocessResult process;
  // How often Node read its clock or polled otherwise than the witness says. The order may still
  // be the witness's.
  uint64_t departures = 0;
};

// Both are thread-safe. They fail if Node cannot be started or brought under control.

// Gives Node the clock readings and the I/O completions of a witness.
absl::StatusOr<NodeRun> ReplayWitness(const NodeCommand& command, std::string_view witness);

// Stalls Node at random, so that rare orders show in few runs. Knows nothing of our model.
absl::StatusOr<NodeRun> RunErratically(const NodeCommand& command, uint64_t seed);

absl::StatusOr<std::string> ProfileOfWitness(std::string_view witness);

}  // namespace tickwise::runtimes
