// Reads the new failures out of a run with delays. The search calls it, on its one thread.

#pragma once

#include <vector>

#include "runtimes/hunt/point.h"
#include "runtimes/hunt/runner.h"
#include "runtimes/hunt/survey.h"

namespace tickwise::hunt {

// A failure that a run showed.
struct Lead {
  TestKey test;
  TestResult result;
  // The delays of that run that may be the cause.
  Delays delays;
  // An earlier test of its file failed too, and may have left it in a bad state.
  bool follows_failure = false;
};

// A test is never blamed for the delays of another that failed too: that one is the flake, and
// what it does to its neighbours goes away when it is fixed.
std::vector<Lead> LeadsIn(const RunRecord& record, const Delays& delays, const Survey& survey);

}  // namespace tickwise::hunt
