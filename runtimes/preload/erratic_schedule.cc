#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "engine/world/random.h"
#include "runtimes/preload/schedule.h"

namespace tickwise::preload {
namespace {

// Node 8 and 10 spin on the clock for the fraction of a delay, so it steps on a calm machine too.
constexpr int kReadsPerMillisecond = 1000;

class ErraticSchedule final : public Schedule {
 public:
  explicit ErraticSchedule(uint64_t seed) : random_(seed) {}

  engine::Millis ReadLoopClock(engine::Micros now) override {
    int stall = Chance(stall_percent_) ? 1 + random_.Below(longest_stall_ms_) : 0;
    if (++reads_ % kReadsPerMillisecond == 0) ++stall;
    return std::chrono::floor<engine::Millis>(now) + engine::Millis(stall);
  }

  void BeginPoll(Operations& operations) override {
    while (Chance(finish_percent_)) {
      const std::vector<int64_t> finishable = operations.Finishable();
      if (finishable.empty()) return;
      operations.Finish(Pick(finishable));
    }
  }

  engine::Millis EndPoll(engine::Micros now, std::optional<engine::Millis> timed_out_at) override {
    return ReadLoopClock(std::max<engine::Micros>(now, timed_out_at.value_or(engine::Millis(0))));
  }

  engine::Micros DateLead() const override { return date_lead_; }

 private:
  bool Chance(int percent) { return random_.Below(100) < percent; }

  template <typename List>
  List::value_type Pick(const List& list) {
    return list[random_.Below(static_cast<int>(list.size()))];
  }

  engine::SplitMix64 random_;
  int64_t reads_ = 0;
  // Each seed is one machine, from calm to thrashing.
  const int stall_percent_ = Pick(std::array{0, 5, 15, 30, 50});
  const int longest_stall_ms_ = Pick(std::array{1, 2, 4, 12, 40});
  const int finish_percent_ = Pick(std::array{30, 60, 90});
  const engine::Micros date_lead_{random_.Below(1000)};
};

}  // namespace

std::unique_ptr<Schedule> MakeErraticSchedule(uint64_t seed) {
  return std::make_unique<ErraticSchedule>(seed);
}

}  // namespace tickwise::preload
