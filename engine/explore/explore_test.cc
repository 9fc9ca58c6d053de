#include "engine/explore/explore.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/program/program_subject.h"
#include "engine/testing/program_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine::build {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

struct Listing {
  Exploration result;
  std::vector<Order> orders;
  // Each as "a b @stall".
  std::vector<std::string> summaries;
};

Listing List(Subject& subject, const SearchOptions& options = {}) {
  Listing listing;
  listing.result = *Explore(subject, options, [&listing](const Order& order) {
    listing.orders.push_back(order);
    listing.summaries.push_back(
        absl::StrCat(absl::StrJoin(order.lines, " "), " @", order.stall.count()));
  });
  return listing;
}

Listing List(const Body& body, const SearchOptions& options = {}) {
  return List(*MainOn("node24", body), options);
}

Body TimersLongestFirst(int count) {
  Body body;
  for (int i = count; i > 0; --i) body.push_back(SetTimeout(10 * i, {Log(absl::StrCat(i))}));
  return body;
}

TEST(ExploreTest, TimeoutAndImmediateRaceFromTheMainScript) {
  const Listing listing = List({SetTimeout(1, {Log("timeout")}), SetImmediate({Log("immediate")})});

  EXPECT_TRUE(listing.result.exhaustive);
  ASSERT_THAT(listing.summaries, ElementsAre("immediate timeout @0", "timeout immediate @1"));
  EXPECT_EQ(listing.orders[0].reason, "with no stall");
  EXPECT_EQ(listing.orders[1].reason,
            "if 1 ms passes before the timer from set_timeout \"timeout\" fires");
}

TEST(ExploreTest, TwoTimersAndAnImmediatePrintAllSixPermutations) {
  const Listing listing =
      List({SetTimeout(5, {Log("a")}), SetTimeout(1, {Log("b")}), SetImmediate({Log("c")})});

  EXPECT_TRUE(listing.result.complete);
  EXPECT_THAT(listing.summaries, UnorderedElementsAre("c b a @0", "b c a @1", "c a b @4",
                                                      "b a c @5", "a b c @5", "a c b @5"));
}

TEST(ExploreTest, APoolJobMayMissTheFirstPoll) {
  const Listing listing = List({StartIo({}, {Log("stat")}), SetImmediate({Log("immediate")})});

  ASSERT_THAT(listing.summaries, ElementsAre("stat immediate @0", "immediate stat @0"));
  EXPECT_EQ(listing.orders[1].reason,
            "if the I/O from start_io \"stat\" is not done before the immediate from "
            "set_immediate \"immediate\" runs");
}

TEST(ExploreTest, OnlyTheFourOldestPoolJobsCanFinishNext) {
  Body body;
  for (const char* name : {"a", "b", "c", "d", "e"}) body.push_back(StartIo({}, {Log(name)}));

  const Listing listing = List(body);

  EXPECT_TRUE(listing.result.complete);
  // The 120 permutations, less the 24 that begin with e.
  EXPECT_THAT(listing.orders, SizeIs(96));
}

TEST(ExploreTest, ALongIntervalIsGuaranteedInFewPaths) {
  const Listing listing =
      List({SetInterval(5, {Log("tick"), Update(Op::Kind::kCancel, 0).OnRuns(100, 100)}).As(0)});

  EXPECT_TRUE(listing.result.exhaustive);
  EXPECT_THAT(listing.orders, SizeIs(1));
  EXPECT_LT(listing.result.paths, 1000);
}

TEST(ExploreTest, ADeadlineCanFallAnywhereInALongChainOfSleeps) {
  Body chain = {Log("step")};
  for (int i = 0; i < 29; ++i) chain = {Log("step"), SetTimeout(10, chain)};

  const Listing listing = List({SetTimeout(10, chain), SetTimeout(1000, {Log("deadline")})});

  EXPECT_TRUE(listing.result.complete);
  // After any of the 30 steps.
  EXPECT_THAT(listing.orders, SizeIs(30));
}

TEST(ExploreTest, TimersStartedLongestFirstCanFireInAnyOrder) {
  EXPECT_THAT(List(TimersLongestFirst(5)).orders, SizeIs(120));
}

TEST(ExploreTest, AStallBoundIsCompleteButNotExhaustive) {
  const Listing listing = List(TimersLongestFirst(2), {.max_stall = Millis(9)});

  EXPECT_THAT(listing.summaries, ElementsAre("1 2 @0"));
  EXPECT_TRUE(listing.result.complete);
  EXPECT_FALSE(listing.result.exhaustive);
}

TEST(ExploreTest, AnOrderBudgetSaysHowFarTheListIsWhole) {
  const Listing listing = List(TimersLongestFirst(10), {.max_orders = 100});

  ASSERT_THAT(listing.orders, SizeIs(100));
  EXPECT_FALSE(listing.result.complete);
  EXPECT_THAT(listing.result.causes, ElementsAre(HasSubstr("100 orders")));
  EXPECT_EQ(listing.result.complete_below, listing.orders.back().stall);
  EXPECT_LT(listing.result.paths, 1000);
}

TEST(ExploreTest, ExactlyAsManyOrdersAsTheBudgetIsComplete) {
  EXPECT_TRUE(List(TimersLongestFirst(3), {.max_orders = 6}).result.complete);
}

TEST(ExploreTest, APathBudgetMakesTheSearchIncomplete) {
  const Listing listing = List(TimersLongestFirst(4), {.max_paths = 2});

  EXPECT_FALSE(listing.result.complete);
  EXPECT_THAT(listing.result.causes, ElementsAre(HasSubstr("2 paths")));
  EXPECT_LE(listing.result.complete_below, Millis(10));
}

TEST(ExploreTest, AnInterruptionMakesTheSearchIncomplete) {
  SearchOptions options;
  int polls_left = 10;
  options.limits.interrupted = [&polls_left] { return --polls_left < 0; };

  const Listing listing = List(TimersLongestFirst(6), options);

  EXPECT_FALSE(listing.result.complete);
  EXPECT_THAT(listing.result.causes, ElementsAre(HasSubstr("time limit")));
}

TEST(ExploreTest, ASpinUntilATimerFiresIsIncompleteButHasItsOrder) {
  Program program = Main({SetImmediate({SetImmediate({}).As(0)}).As(0),
                          SetTimeout(3, {Log("done"), Update(Op::Kind::kCancel, 0)})});
  program.callbacks[1].ops[0].callback = 1;
  SearchOptions options{.max_paths = 20};
  options.limits.max_callbacks = 100;

  const Listing listing = List(*MakeProgramSubject(program, *FindNodeProfile("node24")), options);

  EXPECT_FALSE(listing.result.complete);
  EXPECT_THAT(listing.result.causes, ::testing::Contains(HasSubstr("does not end")));
  EXPECT_THAT(listing.summaries, ElementsAre("done @3"));
}

}  // namespace
}  // namespace tickwise::engine::build
