// The world that repeats a run: it gives the answers that a witness holds, and abandons the run
// where they do not fit. RunOnce makes one, and the loop calls it on the same thread.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/world/concrete_world.h"
#include "engine/world/witness.h"

namespace tickwise::engine {

class ReplayWorld final : public ConcreteWorld {
 public:
  // `witness` must outlive the world.
  explicit ReplayWorld(const Witness& witness) : witness_(witness) {}

  // Whether the run has asked for exactly what the witness holds.
  bool UsedWholeWitness() const;

  Time ReadClock(Moment moment) override;
  OperationId Start(const Operation& operation) override;
  bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) override;
  int Choose(int count) override;
  PipeWrite OverfillPipe(int64_t /*room*/) override { return witness_.pipe_write; }
  bool SplitsFileCalls() const override { return witness_.splits_file_calls; }
  // These do nothing, since the witness's next reading already includes the time that they take.
  void Busy(Micros /*duration*/) override {}
  MarkId Mark(ScriptClock /*clock*/, Site /*site*/) override { return 0; }
  void SpinUntil(MarkId /*mark*/, Micros /*duration*/) override {}
  Micros ReadScriptClock(ScriptClock clock, Site site) override;
  Micros Elapsed() const override { return now_; }

 private:
  const Witness::Reading* NextReading(bool is_poll);

  const Witness& witness_;
  size_t readings_used_ = 0;
  size_t script_reads_used_ = 0;
  size_t choices_used_ = 0;
  Millis now_{0};
  Micros script_now_{0};
  OperationId next_operation_ = 0;
  absl::flat_hash_set<OperationId> in_flight_;
};

}  // namespace tickwise::engine
