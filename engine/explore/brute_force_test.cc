// The search against a plain enumeration of concrete times, which shares nothing with it but the
// loop and the definition of stall in docs/exploring.md.

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/explore/check.h"
#include "engine/explore/explore.h"
#include "engine/node/profile.h"
#include "engine/testing/program_builder.h"
#include "engine/world/concrete_world.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine::build {
namespace {

using Output = std::pair<std::vector<std::string>, int>;
using StallByOutput = std::map<Output, int64_t>;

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

// Spends a budget of stall in every way. Has at most four pool jobs in flight.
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
  std::optional<Time> Poll(const PollRequest& request, std::vector<OperationId>& ready) override {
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
      ready.push_back(jobs_[pick].second);
      jobs_.erase(jobs_.begin() + pick);
    }
    return At(now_);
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

StallByOutput Enumerate(Subject& subject, int budget) {
  StallByOutput least;
  Odometer odometer;
  const RunLimits limits;
  do {
    EnumeratingWorld world(odometer, budget);
    Transcript transcript;
    const RunResult result = subject.Run(world, transcript, limits);
    int64_t& stall = least.try_emplace({transcript.lines, result.exit_code}, budget).first->second;
    stall = std::min<int64_t>(stall, world.stall());
  } while (odometer.Advance());
  return least;
}

class RandomProgram {
 public:
  explicit RandomProgram(uint64_t seed) : random_(seed) {}

  Body Make() {
    Body body = {On(CallbackKind::kUncaughtException, {Log("caught")})};
    for (int i = 2 + random_.Below(3); i > 0; --i) AddStep(body, /*in_interval=*/false);
    return body;
  }

 private:
  Body Callback(bool in_interval) {
    Body body = {Log(absl::StrCat(callbacks_++))};
    for (int i = random_.Below(3); i > 0; --i) AddStep(body, in_interval);
    if (random_.Below(12) == 0) body.push_back(Throw());
    return body;
  }

  void AddStep(Body& body, bool in_interval) {
    const uint32_t handle = random_.Below(3);
    const int kind = callbacks_ < 6 ? random_.Below(12) : 9 + random_.Below(3);
    if (kind < 4) {
      const double delay_ms = 1 + random_.Below(4) + (random_.Below(10) == 0 ? 0.5 : 0);
      body.push_back(SetTimeout(delay_ms, Callback(in_interval)).As(handle));
    } else if (kind < 6) {
      body.push_back(SetImmediate(Callback(in_interval)).As(handle));
    } else if (kind == 6 && !in_interval && !std::exchange(has_interval_, true)) {
      Body callback = Callback(/*in_interval=*/true);
      callback.insert(callback.begin(), Update(Op::Kind::kCancel, 3).OnRuns(2, 2));
      body.push_back(SetInterval(1 + random_.Below(3), callback).As(3));
    } else if (kind == 7 && !in_interval && ++requests_ <= 2) {
      const IoRequest request{.jobs = 1 + random_.Below(2), .latency = Millis(random_.Below(3))};
      body.push_back(StartIo(request, Callback(in_interval)).OnRuns(1, 1));
    } else if (kind <= 8) {
      body.push_back(NextTick(Callback(in_interval)));
    } else if (kind == 9) {
      body.push_back(Busy(Millis(1 + random_.Below(3))));
    } else {
      const auto update = static_cast<int>(Op::Kind::kCancel) + random_.Below(4);
      body.push_back(Update(static_cast<Op::Kind>(update), handle).OnRuns(1, 1));
    }
  }

  SplitMix64 random_;
  int callbacks_ = 0;
  int requests_ = 0;
  bool has_interval_ = false;
};

// Set TICKWISE_PROGRAMS for a longer run.
int ProgramCount() {
  const char* count = std::getenv("TICKWISE_PROGRAMS");
  return count == nullptr ? 150 : std::stoi(count);
}

std::unique_ptr<Subject> RandomSubject(int seed) {
  return MainOn(NodeProfiles()[seed % NodeProfiles().size()].name, RandomProgram(seed).Make());
}

TEST(BruteForceTest, AgreesOnOrdersAndStalls) {
  constexpr int kBudget = 3;
  size_t orders = 0;
  for (int seed = 0; seed < ProgramCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const std::unique_ptr<Subject> subject = RandomSubject(seed);
    const StallByOutput expected = Enumerate(*subject, kBudget);
    orders += expected.size();
    for (const std::optional<Millis> bound : {std::optional(Millis(kBudget)), {}}) {
      StallByOutput listed;
      const auto result = Explore(*subject, {.max_stall = bound}, [&](const Order& order) {
        if (order.stall <= Millis(kBudget))
          listed[{order.lines, order.exit_code}] = order.stall.count();
      });
      ASSERT_TRUE(result.ok());
      ASSERT_EQ(listed, expected);
    }
  }
  EXPECT_GT(orders, 2 * ProgramCount());
}

TEST(BruteForceTest, EachOrderReplaysAndChecksWithItsStall) {
  for (int seed = 0; seed < ProgramCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const std::unique_ptr<Subject> subject = RandomSubject(seed);
    std::vector<Order> orders;
    ASSERT_TRUE(Explore(*subject, {.max_orders = 20}, [&](const Order& order) {
                  orders.push_back(order);
                }).ok());
    EXPECT_TRUE(std::ranges::is_sorted(orders, {}, &Order::stall));
    for (const Order& order : orders) {
      const Transcript replay = Record(*subject, {.witness = order.witness});
      ASSERT_TRUE(replay.result.ok()) << order.witness;
      ASSERT_EQ(replay.lines, order.lines) << order.witness;
      const auto judgement = Check(*subject, {order.lines, order.exit_code}, {});
      ASSERT_EQ(judgement->verdict, Judgement::Verdict::kPossible);
      if (order.stall_is_least) {
        ASSERT_EQ(judgement->order.stall, order.stall);
      }
    }
  }
}

// Seeded runs stall far beyond the enumeration's budget.
TEST(BruteForceTest, EachSeededRunIsPossible) {
  for (int seed = 0; seed < ProgramCount(); ++seed) {
    const std::unique_ptr<Subject> subject = RandomSubject(seed);
    for (uint64_t schedule = 0; schedule < 20; ++schedule) {
      const Transcript run = Record(*subject, {.seed = schedule});
      ASSERT_EQ(Check(*subject, {run.lines, run.result->exit_code}, {})->verdict,
                Judgement::Verdict::kPossible)
          << "program " << seed << ", schedule " << schedule;
    }
  }
}

}  // namespace
}  // namespace tickwise::engine::build
