// A Witness is everything that a world answered in one run, and is stored as one word of text. A
// search makes one for each order, and ReplayWorld follows it. It holds values, not the search's
// decisions, so it outlives changes to the search and can steer a real runtime. Any thread may call
// the functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/world/time.h"
#include "engine/world/world.h"

namespace tickwise::engine {

struct Witness {
  // One reading of the loop clock: by a timer call, by the loop, or at the end of a poll.
  struct Reading {
    Millis value{0};
    bool is_poll = false;
    std::vector<OperationId> ready;

    bool operator==(const Reading&) const = default;
  };

  std::string profile;
  // Subject::Fingerprint of what ran.
  uint32_t fingerprint = 0;
  std::vector<Reading> readings;
  std::vector<Micros> script_clock;
  std::vector<int> choices;

  // The rest needs version 2 of the format.

  // For each reading by a plain busy-wait, how many of `script_clock` came before it. They are
  // written down only if the script also sees a clock.
  std::vector<size_t> busy_wait_readings;
  // World::OverfillPipe's answer and, unless that is kAtOnce, its argument.
  PipeWrite pipe_write = PipeWrite::kAtOnce;
  int64_t pipe_room = 0;
  bool splits_file_calls = false;

  // This needs version 3: the script is a test file that Mocha runs, with this `--timeout`.
  std::optional<Millis> mocha_timeout;

  bool operator==(const Witness&) const = default;
};

// One word that is safe in a shell. docs/exploring.md has the format.
std::string FormatWitness(const Witness& witness);
absl::StatusOr<Witness> ParseWitness(std::string_view text);

}  // namespace tickwise::engine
