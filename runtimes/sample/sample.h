// What runs of a script on a real Node showed, as plain values (docs/sampling.md). The `Sampler`
// fills it in, and the command line reads it, on the main thread.

#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtimes/hunt/point.h"

namespace tickwise::sample {

// What one run printed, and how it ended.
struct Output {
  std::vector<std::string> lines;
  int exit_code = 0;
  bool hangs = false;
  // Why it failed or hung. As standard error, it is no part of the order.
  std::string error = {};

  auto operator<=>(const Output&) const = default;
};

// An output that a user saw. Its lines have plain line ends.
struct Sought {
  std::vector<std::string> lines;
  std::optional<int> exit_code = std::nullopt;
};

struct Order {
  // How it compares with the output that was sought.
  enum class Match : uint8_t { kNo, kButForVaryingNumbers, kExactly };

  Output output;
  // The least that were seen to bring it about.
  hunt::Delays delays = {};
  // For each of them, what goes after "if".
  std::vector<std::string> conditions = {};
  // Empty if this Node takes none.
  std::string token = {};
  // It came in every run that was to confirm it. If not, the token may give another order.
  bool confirmed = false;
  Match match = Match::kNo;
};

struct Sample {
  enum class End : uint8_t { kDone, kRunLimit, kOrderLimit, kTimeLimit, kInterrupted };

  // Least stall first.
  std::vector<Order> orders;
  End end = End::kDone;
  int runs = 0;
  int points = 0;
  int points_tried = 0;
  int longest_delay_ms = 0;
  // Whole sentences on what limited it.
  std::vector<std::string> notes;
};

}  // namespace tickwise::sample
