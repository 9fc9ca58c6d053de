// Runs a command, and all that it starts, on one virtual clock (docs/clock.md). `exec` and `hunt`
// call it. The calling thread moves the clock, and any number of threads may each have a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tickwise::runtimes {

struct ClockedRunOptions {
  enum class Streams : uint8_t {
    // No input and no terminal. The output is in the result.
    kCaptured,
    // Our own stdin, stdout, stderr and terminal.
    kPassedThrough,
  };

  // The first is looked up on PATH unless it has a slash.
  std::vector<std::string> argv;
  // Added to our environment.
  std::map<std::string, std::string> env = {};
  // Put before the NODE_OPTIONS of every Node on the clock, even one whose parent replaced its
  // environment. `env` does not reach such a Node, so a preload should find its files by __dirname.
  std::string node_options = {};
  // If empty, ours.
  std::string working_folder = {};

  Streams streams = Streams::kCaptured;
  // For each captured stream. The rest is dropped.
  size_t max_output_bytes = size_t{64} << 20;
  // Gives the run a loopback of its own and no other network, so that runs which listen on one
  // port can go side by side. Requires CanHavePrivateNetwork().
  bool private_network = false;

  absl::Duration real_time_limit = absl::InfiniteDuration();
  // The run has hung once the clock has skipped this much, in more than `few_jumps`, as with an
  // interval that is never cleared. Time that passes at real speed does not count.
  absl::Duration virtual_time_limit = absl::Hours(1);
  // A run that skips a long time in no more than these is sleeping, not hung.
  int64_t few_jumps = 10'000;
  // The run has hung once nothing has run, and nothing has been due, for this much real time.
  absl::Duration idle_limit = absl::Seconds(2);
  // Asked at least ten times a second, on the calling thread.
  std::function<bool()> interrupted = [] { return false; };
};

struct ClockedRun {
  enum class End : uint8_t { kExited, kSignaled, kHung, kTimedOut, kInterrupted };

  End end = End::kExited;
  // For kExited.
  int exit_code = 0;
  // For kSignaled.
  int signal = 0;
  // For kHung, a clause such as "`node server.js` waited with nothing left that could wake it".
  std::string hang;

  std::string out;
  std::string err;

  // How many Node processes ran on the clock. If none, a clause that says why.
  int nodes = 0;
  std::string why_no_node;
  // What made time run at real speed, each once, as noun phrases: "a connection to
  // 127.0.0.1:5432", "the process `sleep 1`", "the terminal", "a debugger".
  std::vector<std::string> outside_parties;

  absl::Duration virtual_time;
  absl::Duration real_time;
  // Of the whole tree, and of moving its clock.
  absl::Duration cpu_time;
};

// Returns when the command has ended. By then all that it started has been ended too, and our
// files are gone. Fails if the command cannot be started (NotFound, if there is no such program).
absl::StatusOr<ClockedRun> RunOnClock(const ClockedRunOptions& options);

// Whether this system lets us make a network namespace. Tried once.
bool CanHavePrivateNetwork();

}  // namespace tickwise::runtimes
