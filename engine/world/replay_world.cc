#include "engine/world/replay_world.h"

namespace tickwise::engine {

bool ReplayWorld::UsedWholeWitness() const {
  return !abandoned() && readings_used_ == witness_.readings.size() &&
         script_reads_used_ == witness_.script_clock.size() &&
         choices_used_ == witness_.choices.size();
}

Time ReplayWorld::ReadClock(Moment /*moment*/) {
  NextReading(/*is_poll=*/false);
  return At(now_);
}

OperationId ReplayWorld::Start(const Operation& /*operation*/) {
  in_flight_.insert(next_operation_);
  return next_operation_++;
}

bool ReplayWorld::Poll(const PollRequest& /*request*/, Time& now, std::vector<OperationId>& ready) {
  const Witness::Reading* reading = NextReading(/*is_poll=*/true);
  if (reading == nullptr) return false;
  for (const OperationId id : reading->ready) {
    if (in_flight_.erase(id) == 0) {
      Abandon();
      break;
    }
    ready.push_back(id);
  }
  now = At(now_);
  return true;
}

int ReplayWorld::Choose(int count) {
  if (choices_used_ < witness_.choices.size() && witness_.choices[choices_used_] < count) {
    return witness_.choices[choices_used_++];
  }
  Abandon();
  return 0;
}

Micros ReplayWorld::ReadScriptClock(ScriptClock /*clock*/, Site /*site*/) {
  if (script_reads_used_ < witness_.script_clock.size()) {
    return script_now_ = witness_.script_clock[script_reads_used_++];
  }
  Abandon();
  // Time still passes, so that a busy-wait ends and the run can stop.
  return script_now_ += Millis(1);
}

const Witness::Reading* ReplayWorld::NextReading(bool is_poll) {
  if (readings_used_ == witness_.readings.size() ||
      witness_.readings[readings_used_].is_poll != is_poll) {
    Abandon();
    return nullptr;
  }
  const Witness::Reading& reading = witness_.readings[readings_used_++];
  now_ = reading.value;
  return &reading;
}

}  // namespace tickwise::engine
