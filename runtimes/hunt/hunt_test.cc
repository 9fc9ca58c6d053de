#include "runtimes/hunt/hunt.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtimes/hunt/fake_runner.h"
#include "runtimes/hunt/token.h"

namespace tickwise::hunt {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAreArray;
using FakeTest = FakeRunner::FakeTest;
using View = const FakeRunner::View&;

Findings HuntWith(FakeRunner& runner, HuntOptions options = {.jobs = 2}) {
  return *Hunt(runner, options);
}

Findings HuntIn(std::vector<FakeTest> tests, HuntOptions options = {.jobs = 2}) {
  FakeRunner runner(std::move(tests));
  return HuntWith(runner, std::move(options));
}

// As "NAME POINT:MS...".
std::vector<std::string> Summary(const std::vector<Flake>& flakes) {
  std::vector<std::string> lines;
  for (const Flake& flake : flakes) {
    lines.push_back(flake.test.name);
    for (const Delay& delay : flake.delays) {
      absl::StrAppend(&lines.back(), " ", delay.line, ":", delay.ms);
    }
  }
  return lines;
}

FakeTest Flaky(std::string name, int point, int ms, std::string file = "a.js") {
  return {{file, name}, 8, [=](View run) { return run[point] >= ms; }};
}

TEST(HuntTest, FindsThePointAndTheMarginAndConfirmsThem) {
  FakeRunner runner({Flaky("job", 5, 20), {{"a.js", "twin"}}, {{"b.js", "other"}}});

  const Findings findings = HuntWith(runner);

  ASSERT_THAT(Summary(findings.flaky), ElementsAre("job 5:20"));
  const Flake& flake = findings.flaky[0];
  EXPECT_EQ(flake.message, "job failed");
  EXPECT_EQ(flake.failed_again, 5);
  EXPECT_EQ(flake.delays[0].condition, "20 ms pass before the timer from src.js:5 fires");
  EXPECT_THAT(findings.steady, SizeIs(2));
  EXPECT_EQ(std::ranges::count_if(runner.requests,
                                  [&](const RunRequest& request) {
                                    return request.files.empty() &&
                                           request.delays == *ParseToken(flake.token);
                                  }),
            5);
}

TEST(HuntTest, ShrinksWithOnlyTheFailingFile) {
  FakeRunner runner({Flaky("job", 0, 20), {{"b.js", "no points"}, 0}});
  HuntWith(runner);
  const auto shrinking =
      std::ranges::find(runner.requests, Delays{{FakeRunner::IdOf(0, 0), 19}}, &RunRequest::delays);
  ASSERT_NE(shrinking, runner.requests.end());
  EXPECT_THAT(shrinking->files, ElementsAre("a.js"));
}

TEST(HuntTest, FindsEveryFlakeOfARandomSuiteSmallestMarginFirst) {
  for (int seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    std::vector<FakeTest> tests;
    std::vector<std::string> expected;
    for (int i = 0; i < 12; ++i) {
      const int points = 1 + random() % 50, point = random() % points, ms = 1 + random() % 400;
      tests.push_back({{absl::StrCat(i % 4, ".js"), absl::StrCat(i)}, points, [=](View run) {
                         return run[point] >= ms;
                       }});
      if (ms <= 200) expected.push_back(absl::StrCat(i, " ", point, ":", ms));
    }
    const Findings findings = HuntIn(tests, {.jobs = 1 + seed % 4});
    EXPECT_THAT(Summary(findings.flaky), UnorderedElementsAreArray(expected)) << seed;
    EXPECT_TRUE(std::ranges::is_sorted(findings.flaky, {}, &Flake::stall_ms));
    EXPECT_EQ(findings.flaky.size() + findings.steady.size(), tests.size());
  }
}

TEST(HuntTest, ReachesThePointsOfManyTestsInFewRuns) {
  std::vector<FakeTest> tests;
  for (int i = 0; i < 50; ++i) tests.push_back({{"a.js", absl::StrCat(i)}, 30});
  const Findings findings = HuntIn(tests, {.runs = 8, .jobs = 2});
  EXPECT_EQ(findings.runs, 8);
  EXPECT_EQ(findings.points, 1500);
  EXPECT_EQ(findings.points_tried, 1500);
  EXPECT_EQ(findings.end, Findings::End::kRunLimit);
}

TEST(HuntTest, ADearSuiteStillHasEveryLineTried) {
  FakeRunner runner({{{"a.js", "big"}, 120}});
  runner.cpu = absl::Minutes(1);
  const Findings findings = HuntWith(runner);
  EXPECT_EQ(findings.points_tried, 120);
  EXPECT_LE(findings.runs, 22);
}

TEST(HuntTest, PrefersTheWeakestPoint) {
  const Findings findings =
      HuntIn({{{"a.js", "t"}, 6, [](View run) { return run[0] >= 90 || run[4] >= 15; }}});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("t 4:15"));
}

TEST(HuntTest, FlakesShareTheRunsThatShrinkAndConfirmThem) {
  std::vector<FakeTest> tests;
  for (int i = 0; i < 10; ++i) tests.push_back(Flaky(absl::StrCat(i), i % 8, 5 + 9 * i));
  const Findings findings = HuntIn(tests);
  EXPECT_THAT(findings.flaky, SizeIs(10));
  // One by one, the confirmations alone would take 70.
  EXPECT_LT(findings.runs + findings.follow_up_runs, 55);
}

TEST(HuntTest, FindsAFailureThatNeedsTwoDelays) {
  const Findings findings =
      HuntIn({{{"a.js", "t"}, 3, [](View run) { return run[0] >= 10 && run[2] >= 7; }}},
             {.runs = 60, .jobs = 2});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("t 0:10 2:7"));
}

TEST(HuntTest, FindsAFailureThatALongerDelayHides) {
  const Findings findings =
      HuntIn({{{"a.js", "t"}, 1, [](View run) { return run[0] >= 5 && run[0] <= 100; }}});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("t 0:5"));
}

TEST(HuntTest, DelaysThatAddUpToMoreThanTheLimitAreNoFinding) {
  const Findings findings = HuntIn({{{"a.js", "t"}, 30, [](View run) {
                                       int total = 0;
                                       for (int i = 0; i < 30; ++i) total += run[i];
                                       return total > 250;
                                     }}});
  EXPECT_THAT(findings.flaky, IsEmpty());
  EXPECT_THAT(findings.steady, SizeIs(1));
}

TEST(HuntTest, TheRunnersTimeOutIsReportedApart) {
  const Findings findings = HuntIn({{.key = {"a.js", "slow"}, .timeout_ms = 150}});
  EXPECT_THAT(findings.flaky, IsEmpty());
  EXPECT_THAT(Summary(findings.timed_out), ElementsAre("slow 0:50"));
}

TEST(HuntTest, ATimeOutDoesNotHideARealFailure) {
  FakeTest test = {{"a.js", "t"}, 60, [](View run) { return run[55] >= 10 && run[55] < 50; }, 150};
  EXPECT_THAT(Summary(HuntIn({test}).flaky), ElementsAre("t 55:10"));
}

TEST(HuntTest, WaitingForWhatNeverComesIsAFlakeThoughTheRunnerEndsIt) {
  FakeTest test = Flaky("missed event", 1, 6);
  test.waits = true;
  const Findings findings = HuntIn({test});
  ASSERT_THAT(Summary(findings.flaky), ElementsAre("missed event 1:6"));
  EXPECT_TRUE(findings.flaky[0].hangs);
}

TEST(HuntTest, ATestThatFailsWithNoDelayIsBroken) {
  const Findings findings =
      HuntIn({{{"a.js", "always"}, 2, [](View) { return true; }},
              {{"a.js", "clock"}, 2, [](View run) { return !run.request.plain; }}});
  EXPECT_THAT(findings.flaky, IsEmpty());
  ASSERT_THAT(findings.broken, SizeIs(2));
  EXPECT_EQ(findings.broken[0].plain_run, Broken::PlainRun::kFails);
  EXPECT_EQ(findings.broken[1].plain_run, Broken::PlainRun::kPasses);
}

TEST(HuntTest, ATestThatFailsAtRandomIsNotBlamedOnADelay) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto fails = [&](View run) { return run.run >= 2 && random() % 100 < 10u + seed % 80; };
    EXPECT_THAT(HuntIn({{{"a.js", "dice"}, 4, fails}}, {.jobs = 1}).flaky, IsEmpty()) << seed;
  }
}

TEST(HuntTest, ATestThatAnEarlierRunRuinedIsNotBlamedOnADelay) {
  const Findings findings = HuntIn({{{"a.js", "t"}, 4, [](View run) { return run.run > 3; }}});
  EXPECT_THAT(findings.flaky, IsEmpty());
  EXPECT_THAT(findings.unconfirmed, SizeIs(1));
}

TEST(HuntTest, ATestThatAFlakyNeighbourTakesDownIsNotAccused) {
  const Findings findings =
      HuntIn({Flaky("cause", 2, 30), {{"a.js", "victim"}, 8, [](View run) {
                                        return run.so_far.results.at({"a.js", "cause"}).failed;
                                      }}});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("cause 2:30"));
  EXPECT_THAT(findings.unconfirmed, IsEmpty());
  EXPECT_THAT(findings.notes, IsEmpty());
}

TEST(HuntTest, FindsADelayInAHookOrInAnotherTest) {
  const Findings findings =
      HuntIn({{{"a.js", ""}},
              {{"a.js", "after hook"}, 4, [](View run) { return run.At(0, 3) >= 12; }},
              {{"b.js", "leaks"}},
              {{"b.js", "next"}, 4, [](View run) { return run.At(2, 1) >= 40; }}});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("after hook 3:12", "next 1:40"));
}

TEST(HuntTest, FindsAFlakeThatNeedsAnotherFile) {
  const Findings findings = HuntIn(
      {{{"a.js", "sets up"}, 0},
       {{"b.js", "t"}, 4, [](View run) { return run.so_far.results.empty() || run[3] >= 25; }}});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("t 3:25"));
}

TEST(HuntTest, FindsEveryFlakeThoughTheRunnerStopsAtTheFirst) {
  FakeRunner runner({Flaky("a", 0, 10), Flaky("b", 0, 20), Flaky("c", 1, 30)});
  runner.bail = true;
  EXPECT_THAT(Summary(HuntWith(runner).flaky), ElementsAre("a 0:10", "b 0:20", "c 1:30"));
}

TEST(HuntTest, ACommandWithNoRunnerIsOneTest) {
  const Findings findings = HuntIn({{{}, 8, [](View run) { return run[6] >= 33; }}},
                                   {.command = {"node", "check.js"}, .jobs = 2});
  EXPECT_THAT(Summary(findings.flaky), ElementsAre("node check.js 6:33"));
}

TEST(HuntTest, RunsThatHoldTheSamePortTakeTurns) {
  FakeRunner runner({Flaky("t", 0, 10)});
  runner.held = {"port 3000"};
  EXPECT_THAT(HuntWith(runner).notes, Contains(HasSubstr("each uses port 3000")));
}

TEST(HuntTest, ShardsFindEachFlakeOnce) {
  std::vector<FakeTest> tests;
  for (int i = 0; i < 30; ++i) tests.push_back(Flaky(absl::StrCat(i), i % 8, 5 + i));
  std::vector<std::string> found;
  for (int index = 1; index <= 3; ++index) {
    const std::vector<std::string> part = Summary(HuntIn(tests, {.shard = {index, 3}}).flaky);
    EXPECT_GE(part.size(), 4u);
    found.insert(found.end(), part.begin(), part.end());
  }
  EXPECT_THAT(found, UnorderedElementsAreArray(Summary(HuntIn(tests).flaky)));
}

TEST(HuntTest, TheSeedDecidesThePlan) {
  const auto plan = [](uint64_t seed) {
    FakeRunner runner({{{"a.js", "t"}}});
    HuntWith(runner, {.seed = seed});
    std::vector<Delays> delays;
    for (const RunRequest& request : runner.requests) delays.push_back(request.delays);
    return delays;
  };
  EXPECT_EQ(plan(7), plan(7));
  EXPECT_NE(plan(7), plan(8));
}

TEST(HuntTest, WheneverItIsInterruptedNoFailureIsCalledSteadyOrOverstated) {
  for (size_t runs = 0; runs < 30; ++runs) {
    FakeRunner runner({Flaky("t", 0, 20)});
    const Findings findings =
        HuntWith(runner, {.interrupted = [&] { return runner.requests.size() >= runs; }});
    if (runs > 2) {
      EXPECT_EQ(findings.flaky.size() + findings.unconfirmed.size(), 1u) << runs;
    }
    for (const Flake& flake : findings.flaky) {
      EXPECT_EQ(flake.stall_ms, 20);
      EXPECT_GE(flake.failed_again, findings.end == Findings::End::kInterrupted ? 2 : 5);
    }
  }
}

}  // namespace
}  // namespace tickwise::hunt
