// Turns what the preload logged, and how the command ended, into each test's result.
// `CommandRunner` and `Exec` call it after a run, on any thread.

#pragma once

#include <string>
#include <string_view>

#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

struct Ending {
  bool failed = false;
  bool hung = false;
  // Why, in one line.
  std::string message = {};
  // Only some test files ran. The command may object to that alone, as a check of coverage does.
  bool partial = false;
};

// Sets `results`, `reached`, `points` and `held`, and `span.on_clock` to the time at which the last
// test started or ended. A line that a dying process cut short is skipped.
RunRecord ReadRunLog(std::string_view log, const Ending& ending);

// The line of a command's output that best says why it failed, or nothing.
std::string FailureLine(std::string_view err, std::string_view out);

}  // namespace tickwise::hunt
