#include <algorithm>

#include "runtimes/preload/schedule.h"

namespace tickwise::preload {
namespace {

class WitnessSchedule final : public Schedule {
 public:
  WitnessSchedule(Plan& plan, std::span<const PlanStep> steps) : plan_(plan), steps_(steps) {}

  Millis ReadLoopClock(Micros now) override {
    if (steps_.empty()) return MoveTo(std::chrono::floor<Millis>(now));
    if (NextIs(PlanStep::Kind::kReading)) return MoveTo(Millis(Take()));
    ++plan_.departures;
    return clock_;
  }

  void BeginPoll(Operations& operations) override {
    // Each poll puts the two back in step, so that one odd reading does not shift all the rest.
    while (NextIs(PlanStep::Kind::kReading)) {
      MoveTo(Millis(Take()));
      ++plan_.departures;
    }
    if (steps_.empty()) {
      poll_end_.reset();
      for (const int64_t number : operations.Finishable()) operations.Finish(number);
      return;
    }
    poll_end_ = Millis(Take());
    while (NextIs(PlanStep::Kind::kOperation)) {
      if (!operations.Finish(Take())) ++plan_.departures;
    }
  }

  Millis EndPoll(Micros now, std::optional<Millis> timed_out_at) override {
    if (poll_end_ && timed_out_at > poll_end_) ++plan_.departures;
    MoveTo(timed_out_at.value_or(clock_));
    return MoveTo(poll_end_.value_or(std::chrono::floor<Millis>(now)));
  }

  Micros DateLead() const override { return Micros(0); }

 private:
  bool NextIs(PlanStep::Kind kind) const { return !steps_.empty() && steps_.front().kind == kind; }

  int64_t Take() {
    const int64_t value = steps_.front().value;
    steps_ = steps_.subspan(1);
    return value;
  }

  Millis MoveTo(Millis time) { return clock_ = std::max(clock_, time); }

  Plan& plan_;
  std::span<const PlanStep> steps_;
  Millis clock_{0};
  std::optional<Millis> poll_end_;
};

}  // namespace

std::unique_ptr<Schedule> MakeWitnessSchedule(Plan& plan, std::span<const PlanStep> steps) {
  return std::make_unique<WitnessSchedule>(plan, steps);
}

}  // namespace tickwise::preload
