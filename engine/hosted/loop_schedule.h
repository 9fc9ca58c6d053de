// What settles a hosted loop's races: virtual time, which may have a seed, or a witness. It owns
// the loop's world, and says what the clock shows to the client's callbacks. The service keeps one
// beside each HostedLoop, under the same lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "engine/loop/event.h"
#include "engine/loop/run_result.h"
#include "engine/world/replay_world.h"
#include "engine/world/virtual_world.h"
#include "engine/world/witness.h"

namespace tickwise::engine {

size_t EstimateBytes(const Witness& witness);

class LoopSchedule {
 public:
  // A witness goes before a seed.
  LoopSchedule(std::optional<uint64_t> seed, std::optional<Witness> witness);

  World& world();
  // Exactly one of these two is null.
  VirtualWorld* virtual_world() { return replay_ ? nullptr : &virtual_; }
  const Witness* witness() const { return replay_ ? &replay_->witness : nullptr; }

  // A client's callback is told the time before it runs, and says afterwards whether it looked.
  Millis ClockFor(const Event& event) const;
  void NoteClockRead(const Event& event);

  // The loop's own result, unless that left the witness.
  RunResult Judge(RunResult result) const;

  // An estimate.
  size_t bytes() const;

 private:
  struct Replay {
    const Witness witness;
    const size_t witness_bytes = EstimateBytes(witness);
    ReplayWorld world{witness};
    size_t clock_reads = 0;
  };

  VirtualWorld virtual_;
  std::unique_ptr<Replay> replay_;
};

}  // namespace tickwise::engine
