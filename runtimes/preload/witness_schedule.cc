#include <algorithm>

#include "runtimes/preload/schedule.h"

namespace tickwise::preload {
namespace {

class WitnessSchedule final : public Schedule {
 public:
  WitnessSchedule(Plan& plan, std::span<const PlanStep> steps) : plan_(plan), steps_(steps) {}

  engine::Millis ReadLoopClock(engine::Micros now) override {
    if (steps_.empty()) return MoveTo(std::chrono::floor<engine::Millis>(now));
    if (NextIs(PlanStep::Kind::kReading)) return MoveTo(engine::Millis(Take()));
    ++plan_.departures;
    return clock_;
  }

  void BeginPoll(Operations& operations) override {
    // Each poll puts the two back in step, so that one odd reading does not shift all the rest.
    while (NextIs(PlanStep::Kind::kReading)) {
      MoveTo(engine::Millis(Take()));
      ++plan_.departures;
    }
    if (steps_.empty()) {
      poll_end_.reset();
      for (const int64_t number : operations.Finishable()) operations.Finish(number);
      return;
    }
    poll_end_ = engine::Millis(Take());
    while (NextIs(PlanStep::Kind::kOperation)) {
      if (!operations.Finish(Take())) ++plan_.departures;
    }
  }

  engine::Millis EndPoll(engine::Micros now, std::optional<engine::Millis> timed_out_at) override {
    if (poll_end_ && timed_out_at > poll_end_) ++plan_.departures;
    MoveTo(timed_out_at.value_or(clock_));
    return MoveTo(poll_end_.value_or(std::chrono::floor<engine::Millis>(now)));
  }

  engine::Micros DateLead() const override { return engine::Micros(0); }

 private:
  bool NextIs(PlanStep::Kind kind) const { return !steps_.empty() && steps_.front().kind == kind; }

  int64_t Take() {
    const int64_t value = steps_.front().value;
    steps_ = steps_.subspan(1);
    return value;
  }

  engine::Millis MoveTo(engine::Millis time) { return clock_ = std::max(clock_, time); }

  Plan& plan_;
  std::span<const PlanStep> steps_;
  engine::Millis clock_{0};
  std::optional<engine::Millis> poll_end_;
};

}  // namespace

std::unique_ptr<Schedule> MakeWitnessSchedule(Plan& plan, std::span<const PlanStep> steps) {
  return std::make_unique<WitnessSchedule>(plan, steps);
}

}  // namespace tickwise::preload
