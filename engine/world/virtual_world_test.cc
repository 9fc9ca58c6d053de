#include "engine/world/virtual_world.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

using ::testing::ElementsAre;

std::vector<OperationId> BlockingPoll(VirtualWorld& world) {
  std::vector<OperationId> ready;
  Time now;
  world.Poll({.may_block = true, .deadline = std::nullopt}, now, ready);
  return ready;
}

TEST(VirtualWorldTest, AFifthPoolJobWaitsForAThread) {
  VirtualWorld world;
  for (int i = 0; i < 4; ++i) world.Start({.latency = Millis(10)});
  world.Start({.latency = Millis(1)});

  EXPECT_THAT(BlockingPoll(world), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(BlockingPoll(world), ElementsAre(4));
  EXPECT_EQ(world.Elapsed(), Millis(11));
}

TEST(VirtualWorldTest, PoolJobsComeTogetherAmongSockets) {
  VirtualWorld world;
  world.Start({.latency = Millis(1)});
  world.Start({.kind = Operation::Kind::kSocketEvent, .latency = Millis(2)});
  world.Start({.latency = Millis(3)});
  world.Busy(Millis(5));

  EXPECT_THAT(BlockingPoll(world), ElementsAre(0, 2, 1));
}

TEST(VirtualWorldTest, AWaitStopsAtTheHorizonUntilTheOwnerCompletesIt) {
  VirtualWorld world;
  world.SetHorizon(Millis(5));
  const OperationId read = world.Start({.latency = Millis(10)});

  EXPECT_THAT(BlockingPoll(world), ElementsAre());
  EXPECT_EQ(world.next_wake_up(), Millis(10));
  world.Complete(read);
  EXPECT_THAT(BlockingPoll(world), ElementsAre(read));
  EXPECT_EQ(world.Elapsed(), Millis(0));
}

TEST(VirtualWorldTest, AnHourOfSpinningTakesFewReads) {
  VirtualWorld world;
  int reads = 0;
  while (world.ReadScriptClock(ScriptClock::kDate, kNoSite) < std::chrono::hours(1)) ++reads;

  EXPECT_LT(reads, 500'000);
}

}  // namespace
}  // namespace tickwise::engine
