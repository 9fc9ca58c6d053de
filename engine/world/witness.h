// A Witness is everything that a world answered in one run, and is stored as one word of text. A
// search makes one for each order, and ReplayWorld follows it. It holds values, not the search's
// decisions, so it outlives changes to the search and can steer a real runtime. Any thread may call
// the functions.
#ifndef TICKWISE_ENGINE_WORLD_WITNESS_H_
#define TICKWISE_ENGINE_WORLD_WITNESS_H_

#include <cstdint>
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

  bool operator==(const Witness&) const = default;
};

// One word that is safe in a shell. docs/exploring.md has the format.
std::string FormatWitness(const Witness& witness);
absl::StatusOr<Witness> ParseWitness(std::string_view text);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_WORLD_WITNESS_H_
