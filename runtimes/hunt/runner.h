// The search's one port to the outside: run the user's command with some delays, and say what
// happened. `CommandRunner` really does that, and the tests have a fake. The search calls `Run` on
// several threads at once.

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "runtimes/hunt/point.h"

namespace tickwise::hunt {

// How long something took, on the real clock and on the virtual one.
struct Span {
  absl::Duration real;
  absl::Duration on_clock;
};

struct RunRequest {
  Delays delays;
  // The test files to run. If empty, all that the command runs.
  std::set<std::string> files;
  // Also list every point, and what the run holds.
  bool survey = false;
  // On the real clock, as without Tickwise.
  bool plain = false;
  // What a run with no delays takes, to tell a hang from a slow run.
  std::optional<Span> usual;
  // Wait much longer before calling it a hang.
  bool thorough = false;
  // Polled. Ends the run.
  std::function<bool()> stop = [] { return false; };
};

struct TestResult {
  bool failed = false;
  // By the runner's own time-out.
  bool timed_out = false;
  bool hangs = false;
  std::string message;
  // Where it is declared.
  std::string file;
  int line = 0;
  double ms = 0;
  // Its rank among the failures of the run, from 0.
  int order = 0;
};

// What the command as a whole printed, and how it ended.
struct Outcome {
  // The start of its standard output.
  std::string out;
  // As `tickwise exec` exits.
  int exit_code = 0;
  // If it failed or hung: why, in one line.
  std::string error;
  bool hangs = false;
};

struct RunRecord {
  // Each test that ran. A suite, a file or the command is here only if it failed and none of its
  // tests did, or if the command has no known runner and so is itself the test.
  std::map<TestKey, TestResult> results;
  // The points of the request's delays that the run came to.
  std::set<PointId> reached;

  // Of a survey: the points in the order in which they were passed, and the ports and files that
  // another run could not use at the same time, as "port 3000".
  std::vector<Point> points;
  std::set<std::string> held;

  // Of a run on the clock.
  Outcome outcome;
  std::vector<std::string> outside_parties;
  Span span;
  absl::Duration cpu;
  // By `stop`. The rest is then incomplete.
  bool stopped = false;
};

class Runner {
 public:
  virtual ~Runner() = default;

  // Fails if the command cannot be started, or if a survey finds no Node to steer.
  virtual absl::StatusOr<RunRecord> Run(const RunRequest& request) = 0;
};

}  // namespace tickwise::hunt
