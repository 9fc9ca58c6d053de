// The search against a plain enumeration of concrete times, on seeded random programs.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/explore/check.h"
#include "engine/explore/explore.h"
#include "engine/node/profile.h"
#include "engine/testing/enumeration.h"
#include "engine/testing/program_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine::build {
namespace {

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
