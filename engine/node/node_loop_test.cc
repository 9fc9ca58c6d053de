// The conformance tables hold the orders. These tests are for what a table cannot say: times,
// phases, budgets and witnesses.

#include "engine/node/node_loop.h"

#include <chrono>
#include <string>
#include <vector>

#include "engine/testing/program_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine::build {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Transcript RunOnNode24(const Body& body, const RunOptions& options = {}) {
  return Record(*MainOn("node24", body), options);
}

Millis TimeOfLastEvent(const Transcript& run) {
  return std::chrono::floor<Millis>(run.events.back().time);
}

TEST(NodeLoopTest, ABusyReadCallbackHoldsUpATimer) {
  for (const NodeProfile& profile : NodeProfiles()) {
    const Transcript run = Record(
        *MainOn(profile.name, {SetTimeout(100, {Log("timer")}),
                               StartIo({.latency = Millis(95)}, {Log("read"), Busy(Millis(10))})}));

    EXPECT_THAT(run.lines, ElementsAre("read", "timer")) << profile.name;
    EXPECT_EQ(TimeOfLastEvent(run), Millis(105)) << profile.name;
  }
}

TEST(NodeLoopTest, TimersFireAtTheirCoercedDelays) {
  EXPECT_EQ(TimeOfLastEvent(RunOnNode24({SetTimeout(3'600'000, {})})), std::chrono::hours(1));
  EXPECT_EQ(TimeOfLastEvent(RunOnNode24({SetTimeout(2147483647, {})})), Millis(2147483647));
  EXPECT_EQ(TimeOfLastEvent(RunOnNode24({SetTimeout(2147483648, {})})), Millis(1));
  EXPECT_EQ(TimeOfLastEvent(RunOnNode24({SetTimeout(0.5, {})})), Millis(1));
}

TEST(NodeLoopTest, EventsCarryTheirPhaseAndParent) {
  const Transcript run =
      RunOnNode24({On(CallbackKind::kBeforeExit, {}), On(CallbackKind::kExit, {}),
                   SetTimeout(1, {CloseHandle({}), SetImmediate({NextTick({})}), StartIo({}, {}),
                                  StartIo({.kind = IoRequest::Kind::kPending}, {})})});
  std::vector<Phase> phases;
  std::vector<uint32_t> parents;
  for (const Event& event : run.events) {
    phases.push_back(event.phase);
    parents.push_back(event.callback.parent);
  }

  EXPECT_THAT(phases, ElementsAre(Phase::kMain, Phase::kTimers, Phase::kPending, Phase::kPoll,
                                  Phase::kCheck, Phase::kCheck, Phase::kClose, Phase::kBeforeExit,
                                  Phase::kExit));
  EXPECT_THAT(parents, ElementsAre(0, 1, 2, 2, 2, 5, 2, 1, 1));
}

TEST(NodeLoopTest, AnEndlessIntervalEndsAtTheBudgetWithItsEvents) {
  const Transcript run =
      RunOnNode24({SetInterval(1, {Log("tick")})}, {.limits = {.max_callbacks = 4}});

  EXPECT_THAT(run.lines, ElementsAre("tick", "tick", "tick"));
  EXPECT_EQ(run.result->reason, EndReason::kCallbackBudget);
}

TEST(NodeLoopTest, OneCallbackCannotQueueOrPrintWithoutEnd) {
  const RunOptions options{.limits = {.max_pending = 100, .max_output_bytes = 100}};

  EXPECT_THAT(RunOnNode24({NextTick({}).Times(UINT32_MAX)}, options).result->message,
              HasSubstr("pending"));
  EXPECT_THAT(RunOnNode24({Log("x").Times(UINT32_MAX)}, options).result->message,
              HasSubstr("output"));
}

TEST(NodeLoopTest, VirtualTimeEndsBeforeItOverflows) {
  EXPECT_THAT(RunOnNode24({SetInterval(2147483647, {})}).result->message, HasSubstr("69 years"));
}

TEST(NodeLoopTest, IoThatNobodyCanCompleteBlocksTheRun) {
  EXPECT_EQ(RunOnNode24({StartIo({.latency = std::nullopt}, {})}).result->reason,
            EndReason::kBlocked);
}

// Users keep witnesses: this one must replay in every release.
TEST(NodeLoopTest, AStoredWitnessReplaysOnlyOnItsOwnProgramAndProfile) {
  const Body race = {SetTimeout(1, {Log("timeout")}), SetImmediate({Log("immediate")})};
  const std::string witness = "tw1.node24.a447bcb5.rr1rpr";
  const auto refusal = [](const Transcript& run) { return run.result.status().ToString(); };

  EXPECT_THAT(RunOnNode24(race, {.witness = witness}).lines, ElementsAre("timeout", "immediate"));
  EXPECT_THAT(refusal(Record(*MainOn("node18", race), {.witness = witness})), HasSubstr("node24"));
  EXPECT_THAT(refusal(RunOnNode24({Log("other")}, {.witness = witness})), HasSubstr("another"));
  EXPECT_THAT(refusal(RunOnNode24(race, {.witness = witness + "r"})), HasSubstr("does not fit"));
  EXPECT_THAT(refusal(RunOnNode24(race, {.witness = witness.substr(0, witness.size() - 2)})),
              HasSubstr("does not fit"));
}

}  // namespace
}  // namespace tickwise::engine::build
