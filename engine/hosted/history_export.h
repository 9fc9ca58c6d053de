// Turns a hosted loop's history into a program and a witness that repeat it. A program has no
// outside, so its main script starts socket I/O for each call that came from there, and one more
// that stands for holding the loop open. The service calls these for ExportLoop, from any thread.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/hosted/history.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

struct ExportedHistory {
  // Its labels are unique. A handle's number is the index of its callback.
  Program program;
  // The loop's answers, with the program's numbers for I/O.
  Witness answers;
  // The labels of the callbacks that must run, in order.
  std::vector<std::string> expected;
  // Those of the callbacks that the loop did not have, which run in between.
  std::vector<std::string> added;
};

// Requires a finished run. Unless the process `has_ended`, the program stops where the history
// does.
ExportedHistory ExportHistory(const History::Contents& history, bool is_page, bool has_ended);

// Runs `subject`, which is the exported program, and gives its witness. Fails with UNIMPLEMENTED if
// that does not repeat the history.
absl::StatusOr<std::string> WitnessFor(const ExportedHistory& exported, Subject& subject);

}  // namespace tickwise::engine
