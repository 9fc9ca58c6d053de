// Lists every order in which a subject can print, each with a witness and the least stall (time
// lost to a slow machine) that it needs. The service calls this for the Explore RPC. The search and
// its callbacks run on the calling thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

struct SearchProgress {
  uint64_t paths = 0;
  uint64_t orders = 0;
  // The stall that the search has reached.
  Millis stall{0};
};

struct SearchOptions {
  std::optional<Millis> max_stall;
  uint64_t max_orders = 1000;
  uint64_t max_paths = 200'000;
  // Assumes that nothing depends on the values that a script reads from a clock.
  bool ignores_clock_values = false;
  // False only for tests, which compare a search with and without its shortcuts.
  bool takes_shortcuts = true;
  // For each path, but `interrupted` ends the whole search, which is then incomplete.
  RunLimits limits{.max_callbacks = 200'000, .max_output_bytes = 1 << 20};
  // Called after each path.
  std::function<void(const SearchProgress&)> on_progress = [](const SearchProgress&) {};
};

// One clause of an order's reason, and its place in the witness's run.
struct Condition {
  std::string text;
  Millis stall{0};
  // The last event that has begun by then, and whether it is still running.
  int64_t sequence = 0;
  bool is_in_callback = false;
  // Those that `text` names.
  std::vector<SourceLocation> places;
};

// What a run prints on standard output, and its exit code.
struct Order {
  std::vector<std::string> lines;
  int exit_code = 0;
  Millis stall{0};
  // False only in an incomplete search, for an order that might also need less.
  bool stall_is_least = true;
  std::string witness;
  // "if 4 ms pass between line 1 and line 2", or "with no stall".
  std::string reason;
  // What ends the process, if an error does.
  std::optional<Failure> error;
  std::vector<Condition> conditions;
};

struct Exploration {
  // Every order is listed, up to max_stall if there is one.
  bool complete = false;
  // Complete, and max_stall cut nothing off. With one order, that order is guaranteed.
  bool exhaustive = false;
  // If incomplete: every order with less stall than this is listed.
  Millis complete_below{0};
  // If incomplete: why, as clauses for people.
  std::vector<std::string> causes;
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  uint64_t paths = 0;
  uint64_t orders = 0;
};

// Gives each order to `on_order`, least stall first. Fails with INVALID_ARGUMENT for a source that
// does not compile, and with UNIMPLEMENTED if the first path uses what we do not model.
absl::StatusOr<Exploration> Explore(Subject& subject, const SearchOptions& options,
                                    const std::function<void(const Order&)>& on_order);

}  // namespace tickwise::engine
