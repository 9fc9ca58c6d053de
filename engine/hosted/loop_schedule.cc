#include "engine/hosted/loop_schedule.h"

#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickwise::engine {

LoopSchedule::LoopSchedule(std::optional<uint64_t> seed, std::optional<Witness> witness)
    : virtual_(seed ? VirtualWorld(*seed) : VirtualWorld()),
      replay_(witness ? new Replay{.witness = *std::move(witness)} : nullptr) {}

World& LoopSchedule::world() {
  if (replay_) return replay_->world;
  return virtual_;
}

Millis LoopSchedule::ClockFor(const Event& event) const {
  if (event.kind == CallbackKind::kMain) return Millis(0);
  const bool is_recorded = replay_ && replay_->clock_reads < replay_->witness.script_clock.size();
  return std::chrono::floor<Millis>(
      is_recorded ? replay_->witness.script_clock[replay_->clock_reads] : event.time);
}

void LoopSchedule::NoteClockRead(const Event& event) {
  if (!replay_ || event.kind == CallbackKind::kMain) return;
  // With a witness that has no such readings, a callback sees the time at which it begins.
  if (replay_->witness.script_clock.empty()) return;
  ++replay_->clock_reads;
  replay_->world.ReadScriptClock(ScriptClock::kDate, kNoSite);
}

RunResult LoopSchedule::Judge(RunResult result) const {
  const bool has_ended = IsProcessEnd(result.reason) || result.reason == EndReason::kAbandoned;
  if (!replay_ || !has_ended || replay_->world.UsedWholeWitness()) return result;
  result.reason = EndReason::kBlocked;
  result.message = absl::StrCat("the witness does not fit after callback ", result.callbacks,
                                ": the callbacks do not schedule what they did in the search");
  return result;
}

size_t LoopSchedule::bytes() const {
  return sizeof(*this) + (replay_ ? sizeof(Replay) + replay_->witness_bytes : 0);
}

size_t EstimateBytes(const Witness& witness) {
  size_t bytes = witness.readings.size() * sizeof(Witness::Reading) +
                 witness.script_clock.size() * sizeof(Micros) +
                 witness.busy_wait_readings.size() * sizeof(size_t) +
                 witness.choices.size() * sizeof(int);
  for (const Witness::Reading& reading : witness.readings) {
    bytes += reading.ready.size() * sizeof(OperationId);
  }
  return bytes;
}

}  // namespace tickwise::engine
