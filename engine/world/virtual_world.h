// The world of `run` and of hosted loops: a callback takes 1 us, I/O takes its latency, and a wait
// moves the clock at once to its exact end. The loop and its owner call it, one thread at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/world/concrete_world.h"
#include "engine/world/operation_queue.h"
#include "engine/world/random.h"
#include "engine/world/witness.h"

namespace tickwise::engine {

class VirtualWorld final : public ConcreteWorld {
 public:
  VirtualWorld() = default;
  // Adds random stalls and I/O delays, so that each seed gives one legal schedule.
  explicit VirtualWorld(uint64_t seed);

  // Appends each answer to `witness`, which must outlive the world.
  void RecordInto(Witness& witness) { record_ = &witness; }

  // A poll that would wait past the horizon pauses the loop instead. To follow a wall clock, set
  // it to the present and call AdvanceTo before each step.
  void SetHorizon(std::optional<Micros> horizon) { horizon_ = horizon; }
  // Also pauses a poll that would not block, once this time has come.
  void PausePollsFrom(std::optional<Micros> time) { pause_from_ = time; }
  // Has no effect on a time that is already past.
  void AdvanceTo(Micros time);
  // When the poll that last paused would end by itself, if ever.
  std::optional<Micros> next_wake_up() const { return next_wake_up_; }
  // Finishes an unreported operation now, whatever its latency.
  void Complete(OperationId operation);

  Time ReadClock(Moment moment) override;
  OperationId Start(const Operation& operation) override;
  bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) override;
  int Choose(int count) override;
  void NoteFileJobsMatter() override;
  void Busy(Micros duration) override;
  MarkId Mark(ScriptClock clock, Site site) override;
  void SpinUntil(MarkId mark, Micros duration) override;
  Micros ReadScriptClock(ScriptClock clock, Site site) override;
  Micros Elapsed() const override { return passed_ + Micros(callbacks()); }

 private:
  // Returns false if the wait cannot end yet.
  bool Wait(const std::optional<Time>& deadline);
  Micros RandomStall();
  void Record(Millis reading);
  void RecordBusyWaitReading();

  Witness* record_ = nullptr;
  // Time apart from the microsecond of each callback.
  Micros passed_{0};
  std::optional<Micros> horizon_;
  std::optional<Micros> pause_from_;
  std::optional<Micros> next_wake_up_;
  OperationQueue operations_;
  std::vector<Micros> marks_;
  int64_t script_reads_in_a_row_ = 0;
  SplitMix64 stall_random_{0};
  int stall_percent_ = 0;
  int longest_stall_ms_ = 0;
};

}  // namespace tickwise::engine
