#include "engine/testing/enumeration.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <optional>

#include "engine/testing/program_builder.h"
#include "engine/world/concrete_world.h"

namespace tickwise::engine::build {
namespace {

// Counts through every sequence of answers, the last one fastest.
class Odometer {
 public:
  int Pick(int count) {
    if (used_ == digits_.size()) digits_.emplace_back(0, count);
    return digits_[used_++].first;
  }
  bool Advance() {
    used_ = 0;
    while (!digits_.empty() && ++digits_.back().first == digits_.back().second) digits_.pop_back();
    return !digits_.empty();
  }

 private:
  std::vector<std::pair<int, int>> digits_;
  size_t used_ = 0;
};

class EnumeratingWorld final : public ConcreteWorld {
 public:
  EnumeratingWorld(Odometer& odometer, int budget) : odometer_(odometer), budget_(budget) {}

  int stall() const { return stall_; }

  Time ReadClock(Moment /*moment*/) override { return At(now_ += Stall()); }
  OperationId Start(const Operation& operation) override {
    now_ += Stall();
    const auto latency = std::chrono::floor<Millis>(operation.latency.value_or(Micros(0)));
    jobs_.emplace_back(now_ + latency + Stall(), next_id_);
    return next_id_++;
  }
  bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) override {
    std::ranges::sort(jobs_);
    const Millis deadline = request.deadline ? OffsetOf(*request.deadline) : Millis::max();
    if (request.may_block) {
      now_ = std::max(now_, std::min(deadline, jobs_.empty() ? Millis::max() : jobs_[0].first));
    }
    const bool woken_by_job = request.may_block && now_ < deadline;
    now_ += Stall();
    // Jobs that end in the same millisecond come in any order, and may miss a poll in it.
    while (!jobs_.empty() && jobs_[0].first <= now_) {
      const int tied = static_cast<int>(std::ranges::count(jobs_, jobs_[0].first, &Job::first));
      const bool may_stop = jobs_[0].first == now_ && !(woken_by_job && ready.empty());
      const int pick = odometer_.Pick(tied + (may_stop ? 1 : 0));
      if (pick == tied) break;
      const OperationId id = jobs_[pick].second;
      const auto older =
          std::ranges::count_if(jobs_, [id](const Job& job) { return job.second < id; });
      if (older >= kPoolThreads) Abandon();
      ready.push_back(id);
      jobs_.erase(jobs_.begin() + pick);
    }
    now = At(now_);
    return true;
  }
  int Choose(int count) override { return odometer_.Pick(count); }
  void Busy(Micros duration) override { now_ += std::chrono::floor<Millis>(duration); }
  MarkId Mark(ScriptClock /*clock*/, Site /*site*/) override { std::abort(); }
  void SpinUntil(MarkId /*mark*/, Micros /*duration*/) override { std::abort(); }
  Micros ReadScriptClock(ScriptClock /*clock*/, Site /*site*/) override { std::abort(); }
  Micros Elapsed() const override { return now_; }

 private:
  using Job = std::pair<Millis, OperationId>;

  Millis Stall() {
    const int amount = odometer_.Pick(budget_ - stall_ + 1);
    stall_ += amount;
    return Millis(amount);
  }

  Odometer& odometer_;
  int budget_;
  int stall_ = 0;
  Millis now_{0};
  std::vector<Job> jobs_;
  OperationId next_id_ = 0;
};

}  // namespace

StallByOutput Enumerate(Subject& subject, int budget) {
  StallByOutput least;
  Odometer odometer;
  const RunLimits limits;
  do {
    EnumeratingWorld world(odometer, budget);
    Transcript transcript;
    const RunResult result = subject.Run(world, transcript, limits);
    if (world.abandoned()) continue;
    int64_t& stall = least.try_emplace({transcript.lines, result.exit_code}, budget).first->second;
    stall = std::min<int64_t>(stall, world.stall());
  } while (odometer.Advance());
  return least;
}

}  // namespace tickwise::engine::build
