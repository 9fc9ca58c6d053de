// What a hunt found, as plain values. The search (`Hunt`) fills it in, and the report writers of
// the command line read it. Every `file` is relative to the working folder, and a `line` of 0 is
// unknown.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tickwise::hunt {

// A command with no known runner is one test: its `name` is the command, and it has no `file`.
struct Test {
  std::string file;
  int line = 0;
  std::string name;  // With the names of the suites around it.
};

struct Delay {
  // "start", "callback", "after", "pool", "launch", "ready" or "date".
  std::string kind;
  std::string file;
  int line = 0;
  int ms = 0;
  // What goes after "if": "20 ms pass before the timer from src/job.js:4 fires".
  std::string condition;
};

// A test that passes with no delay, and fails with these.
struct Flake {
  Test test;
  std::string message;
  std::vector<Delay> delays;
  int stall_ms = 0;  // The sum of the delays: the test's margin.
  std::string token;
  // Of the runs with the token that were to confirm it.
  int failed_again = 0;
  int tried_again = 0;
  bool shrunk = true;  // False if a limit or Ctrl-C came first, so less delay may do.
  bool hangs = false;  // It fails by never ending.
  bool known = false;  // Set by the command line, from --known-flaky.
};

// A test that fails with no delay.
struct Broken {
  enum class PlainRun { kNotTried, kFails, kPasses };

  Test test;
  std::string message;
  PlainRun plain_run = PlainRun::kNotTried;  // If it passes there, the clock is the cause.
  bool hangs = false;
};

// A test that failed in some run, but did not fail again with the same delays. It is not accused.
struct Unconfirmed {
  Test test;
  std::string message;
};

struct Findings {
  enum class End { kPlanDone, kRunLimit, kTimeLimit, kInterrupted };

  std::vector<std::string> command;
  std::vector<Flake> flaky;      // The smallest margin first.
  std::vector<Flake> timed_out;  // These only hit the runner's own time-out.
  std::vector<Broken> broken;
  std::vector<Unconfirmed> unconfirmed;
  std::vector<Test> steady;

  End end = End::kPlanDone;
  int runs = 0;            // Those that looked for failures.
  int follow_up_runs = 0;  // Those that only shrank or confirmed one.
  int points = 0;
  int points_tried = 0;
  int max_stall_ms = 0;
  uint64_t seed = 0;
  double seconds = 0;

  // Programs that are not on the clock, beside which time ran at real speed.
  std::vector<std::string> outside_parties;
  // Whole sentences, such as that runs took turns because the suite cannot run beside itself.
  std::vector<std::string> notes;
};

}  // namespace tickwise::hunt
