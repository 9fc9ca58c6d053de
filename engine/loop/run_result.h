// The limits that a caller sets on one run, and the result that says how the run ended. The loop
// reads the first and fills in the second, on the thread that drives it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/world/time.h"

namespace tickwise::engine {

enum class EndReason : uint8_t {
  // The three ways in which a real process ends.
  kFinished,
  kExited,
  kFatalError,
  // We ended it; the message says why.
  kCallbackBudget,
  // Any other limit: memory, output, pending work, virtual time.
  kResourceLimit,
  // RunLimits::interrupted said so.
  kInterrupted,
  // It waits for I/O that only a client could complete.
  kBlocked,
  kUnsupported,
  kInvalidSource,
  // World::Abandon.
  kAbandoned,
};

constexpr bool IsProcessEnd(EndReason reason) { return reason <= EndReason::kFatalError; }

// An error that nothing handled, or that failed a test.
struct Failure {
  std::string message;
  // Where the error was made. Empty and 0 if unknown.
  std::string file;
  int line = 0;
};

enum class TestRunner : uint8_t { kNone, kNode, kMocha };

struct TestResult {
  enum class State : uint8_t { kUnfinished, kPassed, kFailed, kSkipped };

  // The names of its suites and its own, joined by " > ".
  std::string name;
  // Where it is declared.
  Site site = kNoSite;
  State state = State::kUnfinished;
  // If it failed.
  Failure failure;
  // The sequence number of the event that last set `state`.
  uint64_t sequence = 0;
};

struct RunResult {
  EndReason reason = EndReason::kFinished;
  int exit_code = 0;
  std::string message;
  // Where the result may differ from the real runtime's.
  std::vector<std::string> warnings;
  uint64_t callbacks = 0;
  Micros elapsed{0};
  // What ended the process, with kFatalError.
  std::optional<Failure> error;
  TestRunner runner = TestRunner::kNone;
  // In the order of ending, with the unfinished ones last. One with no name is a failure of the
  // file outside its tests.
  std::vector<TestResult> tests;
  // Only from RunOnce with a seed.
  std::string witness;
};

struct RunLimits {
  uint64_t max_callbacks = 10'000'000;
  // Callbacks that wait in any queue at one time.
  uint64_t max_pending = 5'000'000;
  // Standard output and standard error together.
  uint64_t max_output_bytes = 64 << 20;
  // Polled often, also inside long callbacks: a deadline or a cancellation.
  std::function<bool()> interrupted = [] { return false; };
};

}  // namespace tickwise::engine
