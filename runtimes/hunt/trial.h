// A trial asks whether one test fails with some delays. Runs are dear, so the search, on its one
// thread, packs the trials of many tests into few runs.

#pragma once

#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtimes/hunt/point.h"
#include "runtimes/hunt/runner.h"

namespace tickwise::hunt {

// What a trial asks of the run that it is in.
struct Setting {
  // Every test file runs, and not only the test's own.
  bool whole_command = false;
  // Other tests may have delays of their own.
  bool mixed = false;
  // No other run goes on at the same time.
  bool exclusive = false;
  // See RunRequest::thorough.
  bool thorough = false;

  bool operator==(const Setting&) const = default;
};

inline constexpr int kEndlessPatience = std::numeric_limits<int>::max();

struct Trial {
  TestKey test;
  Delays delays;
  Setting setting;
  // For how many rounds it can give way to other work, so that more trials share its run.
  int patience = 0;

  bool answered = false;
  // Nothing if the test did not run.
  std::optional<TestResult> result = std::nullopt;
};

struct PackedRun {
  Setting setting;
  Delays delays = {};
  std::set<std::string> files = {};
  std::vector<Trial*> trials = {};
};

// Those of the open trials that should run in this round. Counts the round against the others.
std::vector<Trial*> DueTrials(std::vector<Trial*> open, bool has_other_work);

// A run has at most one trial of a test. Trials that do not mix share one if their delays are
// equal.
std::vector<PackedRun> Pack(const std::vector<Trial*>& trials);

}  // namespace tickwise::hunt
