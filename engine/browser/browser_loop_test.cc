#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/browser/page_program.h"
#include "engine/explore/explore.h"
#include "engine/testing/program_builder.h"
#include "engine/world/random.h"

namespace tickwise::engine::build {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Key;
using ::testing::Pair;

std::string RunPage(const Body& body, const RunOptions& options = {}) {
  return absl::StrJoin(Record(*MakePageProgramSubject(Main(body)), options).lines, " ");
}

// Each order with its stall. Every witness must replay to its order.
std::map<std::string, int64_t> ExplorePage(const Body& body) {
  std::map<std::string, int64_t> orders;
  const auto result = Explore(*MakePageProgramSubject(Main(body)), {}, [&](const Order& order) {
    const std::string text = absl::StrJoin(order.lines, " ");
    orders[text] = order.stall.count();
    RunOptions replay;
    replay.witness = order.witness;
    EXPECT_EQ(RunPage(body, replay), text);
  });
  EXPECT_TRUE(result.ok() && result->complete);
  return orders;
}

TEST(BrowserLoopTest, ATimerWaitsForEarlierOnesWhoseDelayIsNoLonger) {
  EXPECT_THAT(ExplorePage({SetTimeout(0, {Log("a")}), SetTimeout(5, {Log("b")}),
                           SetTimeout(5, {Log("c")})}),
              ElementsAre(Pair("a b c", 0)));
}

TEST(BrowserLoopTest, AShorterLaterTimerLosesOnlyByBeingLate) {
  EXPECT_THAT(ExplorePage({SetTimeout(30, {Log("long")}), SetTimeout(10, {Log("short")})}),
              ElementsAre(Pair("long short", 20), Pair("short long", 0)));
}

TEST(BrowserLoopTest, ChromiumRunsAZeroTimerBeforeAnOverdueOne) {
  const Body body = {SetTimeout(5, {Log("overdue")}), Busy(Millis(20)),
                     SetTimeout(0, {Log("zero")})};
  EXPECT_EQ(RunPage(body), "zero overdue");
  EXPECT_THAT(ExplorePage(body), ElementsAre(Pair("overdue zero", 0), Pair("zero overdue", 0)));
}

TEST(BrowserLoopTest, ChromiumKeepsAnIntervalOnItsGrid) {
  EXPECT_EQ(RunPage({SetInterval(40, {Log("run"), Update(Op::Kind::kCancel, 0).OnRuns(2, 2)}).As(0),
                     SetTimeout(90, {Log("marker")}), Busy(Millis(60))}),
            "run run marker");
}

TEST(BrowserLoopTest, ChromiumQueuesAnIntervalAgainBeforeItsCallback) {
  const Body body = {SetInterval(0, {Log("run"), SetTimeout(0, {Log("timeout")}).OnRuns(1, 1),
                                     Update(Op::Kind::kCancel, 0).OnRuns(2, 2)})
                         .As(0)};
  EXPECT_EQ(RunPage(body), "run run timeout");
  EXPECT_THAT(ExplorePage(body), ElementsAre(Key("run run timeout"), Key("run timeout run")));
}

TEST(BrowserLoopTest, OnlyChromiumCountsNestingThroughMicrotasks) {
  Body body = {SetTimeout(3, {Log("three")}), SetTimeout(0, {Log("zero")})};
  for (int depth = 0; depth < 6; ++depth) body = {SetTimeout(0, {QueueMicrotask(body)})};
  EXPECT_EQ(RunPage(body), "three zero");
  EXPECT_THAT(ExplorePage(body), ElementsAre(Pair("three zero", 0), Pair("zero three", 0)));
}

TEST(BrowserLoopTest, AThrowEndsOnlyItsCallback) {
  EXPECT_EQ(RunPage({SetTimeout(0, {Log("later")}), QueueMicrotask({Log("microtask")}), Throw(),
                     Log("never")}),
            "microtask later");
}

TEST(BrowserLoopTest, ManyReadyTimersKeepTheirOrder) {
  Body body;
  for (int index = 0; index < 40; ++index) {
    body.push_back(SetTimeout(0, {Log(absl::StrCat(index))}));
  }
  EXPECT_THAT(ExplorePage(body), ElementsAre(Key(RunPage(body))));
}

Body RandomBody(SplitMix64& random, int depth, uint32_t& names) {
  Body body = {Log(absl::StrCat(names))};
  for (int left = depth == 0 ? 3 : random.Below(3); left > 0 && names < 4; --left) {
    const uint32_t name = ++names;
    const double delay = random.Below(3) * 2;
    Body inner = RandomBody(random, depth + 1, names);
    const int kind = random.Below(6);
    if (kind == 0) {
      inner = {inner[0], Update(Op::Kind::kCancel, name).OnRuns(2, 2)};
      body.push_back(SetInterval(delay, inner).As(name));
    } else if (kind == 1) {
      body.push_back(StartIo({.latency = Millis(random.Below(3))}, inner));
    } else {
      body.push_back(kind == 2 ? QueueMicrotask(inner) : SetTimeout(delay, inner).As(name));
    }
    if (random.Below(5) == 0) body.push_back(Busy(Millis(3)));
    if (random.Below(8) == 0) body.push_back(Update(Op::Kind::kCancel, random.Below(4)));
  }
  return body;
}

TEST(BrowserLoopTest, ASearchFindsTheOrderOfEverySeed) {
  for (uint64_t program = 0; program < 60; ++program) {
    SCOPED_TRACE(program);
    SplitMix64 random(program);
    uint32_t names = 0;
    const Body body = RandomBody(random, 0, names);
    const std::map<std::string, int64_t> orders = ExplorePage(body);
    EXPECT_THAT(orders, Contains(Pair(RunPage(body), 0)));
    RunOptions options;
    for (options.seed = 0; *options.seed < 200; ++*options.seed) {
      ASSERT_THAT(orders, Contains(Key(RunPage(body, options))));
    }
  }
}

}  // namespace
}  // namespace tickwise::engine::build
