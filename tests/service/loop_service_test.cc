#include <set>
#include <string>

#include "tests/service/server_fixture.h"

namespace tickwise::service {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using enum absl::StatusCode;
using LoopServiceTest = ServerTest;

constexpr std::string_view kEndlessImmediates = R"(
  main { set_immediate { callback: "again" } }
  callbacks { label: "again" operations { set_immediate { callback: "again" } } })";

TEST_F(LoopServiceTest, CallsBeforeTheFirstAdvanceAreTheMainScript) {
  Create();
  ASSERT_THAT(client().SetTimeout(OnLoop("timer { delay_ms: 50 log: 'timeout' }")), Succeeds());
  ASSERT_THAT(client().SetImmediate(OnLoop("task { log: 'immediate' }")), Succeeds());
  ASSERT_THAT(client().QueueMicrotask(OnLoop("task { log: 'microtask' }")), Succeeds());
  ASSERT_THAT(client().NextTick(OnLoop("task { log: 'tick' }")), Succeeds());
  EXPECT_EQ(client().GetLoop(loop_id())->state(), v1::LOOP_STATE_NEW);

  const v1::AdvanceResponse advanced = Advance();

  EXPECT_THAT(LinesOf(advanced), ElementsAre("tick", "microtask", "immediate", "timeout"));
  EXPECT_EQ(advanced.stop().reason(), v1::STOP_REASON_IDLE);
  EXPECT_EQ(advanced.stop().loop().state(), v1::LOOP_STATE_STARTED);
}

TEST_F(LoopServiceTest, LaterCallsAreOneCallbackInThePollPhase) {
  Create();
  Advance();
  ASSERT_THAT(client().SetTimeout(OnLoop("timer { log: 'timeout' }")), Succeeds());
  ASSERT_THAT(client().SetImmediate(OnLoop("task { log: 'immediate' }")), Succeeds());
  ASSERT_THAT(client().Schedule(OnLoop("operations { busy_ms: 5 }")), Succeeds());
  EXPECT_EQ(client().GetLoop(loop_id())->pending_callbacks(), 0);

  const v1::AdvanceResponse advanced = Advance();

  EXPECT_THAT(LinesOf(advanced), ElementsAre("immediate", "timeout"));
  ASSERT_EQ(advanced.events_size(), 3);
  EXPECT_EQ(advanced.events(0).kind(), v1::CALLBACK_KIND_EXTERNAL);
  EXPECT_EQ(advanced.events(0).phase(), v1::PHASE_POLL);
  EXPECT_EQ(advanced.events(0).scheduled_by(), 0);
}

TEST_F(LoopServiceTest, AdvancesToATimeAndByCallbacks) {
  Create();
  const std::string handle =
      client().SetInterval(OnLoop("timer { delay_ms: 10 log: 'beat' }")).value();

  EXPECT_THAT(LinesOf(Advance("time_ms: 20")), ElementsAre("beat", "beat"));
  EXPECT_EQ(Advance("time_ms: 29").stop().loop().time_ms(), 29);
  EXPECT_THAT(LinesOf(Advance("duration_ms: 1")), ElementsAre("beat"));
  EXPECT_EQ(Advance("callbacks: 3").events(2).time_ms(), 60);
  ASSERT_THAT(client().Cancel(OnLoop("handle: '" + handle + "'")), Succeeds());
  EXPECT_EQ(client().GetLoop(loop_id())->pending_callbacks(), 0);
  EXPECT_THAT(Advance().events(), IsEmpty());
}

TEST_F(LoopServiceTest, ALoopThatNeverWaitsStillStopsAtATime) {
  Create(std::string(kEndlessImmediates) +
         "main { set_timeout { delay_ms: 2 log: 'a' } } main { set_timeout { delay_ms: 4 log: 'b' "
         "} }");

  const v1::AdvanceResponse advanced = Advance("time_ms: 2");

  EXPECT_EQ(advanced.stop().reason(), v1::STOP_REASON_GOAL_REACHED);
  EXPECT_THAT(LinesOf(advanced), ElementsAre("a"));
}

TEST_F(LoopServiceTest, CancelBetweenTwoDueTimersStopsTheSecond) {
  Create("main { set_timeout { log: 'a' } } main { set_timeout { log: 'b' handle: 'b' } }");
  EXPECT_THAT(LinesOf(Advance("callbacks: 2")), ElementsAre("a"));

  ASSERT_THAT(client().Cancel(OnLoop("handle: 'b'")), Succeeds());

  EXPECT_THAT(LinesOf(Advance()), IsEmpty());
}

TEST_F(LoopServiceTest, AnUnrefdTimerLeavesTheLoopIdleAndRefreshRevivesOneThatFired) {
  Create(R"(main { set_interval { delay_ms: 100 log: "beat" handle: "beat" } }
            main { set_timeout { delay_ms: 10 log: "once" handle: "once" } })");
  ASSERT_THAT(client().UpdateHandle(OnLoop("handle: 'beat' update: HANDLE_UPDATE_UNREF")),
              Succeeds());
  EXPECT_THAT(LinesOf(Advance()), ElementsAre("once"));

  ASSERT_THAT(client().UpdateHandle(OnLoop("handle: 'once' update: HANDLE_UPDATE_REFRESH")),
              Succeeds());

  EXPECT_THAT(LinesOf(Advance("time_ms: 100")), ElementsAre("once", "beat"));
}

TEST_F(LoopServiceTest, OnlyFinishEndsALoop) {
  Create("main { on_before_exit { log: 'beforeExit' } } main { on_exit { log: 'exit' } }");
  EXPECT_THAT(LinesOf(Advance()), IsEmpty());

  const v1::AdvanceResponse finished = Advance("finish: true");

  EXPECT_THAT(LinesOf(finished), ElementsAre("beforeExit", "exit"));
  EXPECT_EQ(finished.stop().loop().result().reason(), v1::END_REASON_FINISHED);
  EXPECT_THAT(client().NextTick(OnLoop()), FailsWith(kFailedPrecondition, "has ended"));
}

TEST_F(LoopServiceTest, AFatalThrowEndsTheAdvanceThatRanIt) {
  Create("main { throw: 'boom' }");

  const v1::AdvanceResponse advanced = Advance("callbacks: 1");

  EXPECT_EQ(advanced.stop().loop().result().reason(), v1::END_REASON_FATAL_ERROR);
  EXPECT_THAT(advanced.events(0).error_lines(), ElementsAre(testing::HasSubstr("boom")));
}

TEST_F(LoopServiceTest, TheClientCompletesIo) {
  Create();
  const std::string late =
      client().StartIo(OnLoop("io { completed_by_client: true log: 'late' }")).value();
  const std::string early =
      client().StartIo(OnLoop("io { completed_by_client: true log: 'early' }")).value();
  ASSERT_THAT(client().CompleteIo(OnLoop("handle: '" + early + "'")), Succeeds());
  const v1::AdvanceResponse first = Advance();
  EXPECT_THAT(LinesOf(first), ElementsAre("early"));
  EXPECT_EQ(first.stop().reason(), v1::STOP_REASON_WAITING_FOR_IO);

  ASSERT_THAT(client().CompleteIo(OnLoop("handle: '" + late + "'")), Succeeds());

  EXPECT_THAT(client().CompleteIo(OnLoop("handle: '" + late + "'")),
              FailsWith(kFailedPrecondition, late));
  EXPECT_THAT(LinesOf(Advance()), ElementsAre("late"));
}

TEST_F(LoopServiceTest, ARefusedCallLeavesTheLoopAsItWas) {
  Create();

  EXPECT_THAT(client().Schedule(OnLoop("operations { log: 'a' } operations { busy_ms: -1 }")),
              FailsWith(kInvalidArgument, "operations[1].busy_ms:"));
  EXPECT_THAT(client().Schedule(OnLoop("operations { log: 'b' } operations { unref: 'x' }")),
              FailsWith(kNotFound, "\"x\""));
  EXPECT_THAT(client().SetTimeout(OnLoop("timer { callback: 'x' }")),
              FailsWith(kInvalidArgument, "timer.callback:"));
  EXPECT_THAT(client().Cancel(OnLoop("handle: 'x'")), FailsWith(kNotFound, "\"x\""));
  EXPECT_THAT(client().UpdateHandle(OnLoop("handle: 'x'")), FailsWith(kInvalidArgument, "update:"));
  EXPECT_THAT(client().Advance(OnLoop("goal { time_ms: -1 }")),
              FailsWith(kInvalidArgument, "goal.time_ms:"));
  EXPECT_THAT(client().GetLoop("nonsense"), FailsWith(kNotFound, "nonsense"));

  const v1::AdvanceResponse advanced = Advance();
  ASSERT_EQ(advanced.events_size(), 1);
  EXPECT_THAT(LinesOf(advanced), IsEmpty());
}

TEST_F(LoopServiceTest, ARetryChangesNothingAndGetsTheSameAnswer) {
  Create("request_id: 'create'");
  const Text schedule = OnLoop("request_id: 'timer' timer { delay_ms: 5 log: 'beat' }");
  const Text advance = OnLoop("request_id: 'advance' goal { duration_ms: 5 }");
  const std::string handle = client().SetInterval(schedule).value();
  const v1::AdvanceResponse first = client().Advance(advance).value();
  Advance("duration_ms: 5");

  EXPECT_EQ(client().CreateLoop(Text{"request_id: 'create'"}).value().id(), loop_id());
  EXPECT_EQ(client().SetInterval(schedule).value(), handle);
  EXPECT_EQ(client().Advance(advance).value().DebugString(), first.DebugString());
  EXPECT_THAT(client().SetTimeout(schedule), FailsWith(kInvalidArgument, "request_id:"));
  EXPECT_THAT(LinesOf(Advance("duration_ms: 5")), ElementsAre("beat"));
}

TEST_F(LoopServiceTest, AnEndlessChainStopsAtTheBudgetAndCanGoOn) {
  Create(kEndlessImmediates);

  const v1::AdvanceResponse first = Advance("max_callbacks: 3000");

  EXPECT_EQ(first.stop().reason(), v1::STOP_REASON_CALLBACK_BUDGET);
  EXPECT_EQ(first.events_size(), 3000);
  EXPECT_EQ(Advance("callbacks: 1").events(0).sequence(), 3001);
}

TEST_F(LoopServiceTest, CancellingAnAdvanceStopsItAndLosesNoEvent) {
  Create(kEndlessImmediates);
  const absl::Status cancelled = client().Advance(
      OnLoop("goal { max_callbacks: 1000000000 }"), [this](const v1::AdvanceResponse&) {
        EXPECT_THAT(client().Advance(OnLoop()), FailsWith(kFailedPrecondition, "already"));
        return false;
      });
  EXPECT_THAT(cancelled, FailsWith(kCancelled, ""));

  ASSERT_TRUE(
      Eventually([this] { return client().Advance(OnLoop("goal { callbacks: 0 }")).ok(); }));

  const uint64_t last = client().GetLoop(loop_id())->last_sequence();
  EXPECT_EQ(Advance("callbacks: 1").events(0).sequence(), last + 1);
}

TEST_F(LoopServiceTest, AWatcherResumesFromASequenceNumberAndFollowsToTheEnd) {
  Create("main { log: 'main' } main { next_tick { log: 'a' } } main { set_timeout { log: 'b' } }");
  Advance("callbacks: 2");
  v1::WatchEventsResponse all;

  const absl::Status status =
      client().WatchEvents(OnLoop("after_sequence: 1"), [&](const v1::WatchEventsResponse& part) {
        if (all.events().empty()) Advance("finish: true");
        all.MergeFrom(part);
        return true;
      });

  EXPECT_THAT(status, Succeeds());
  EXPECT_THAT(LinesOf(all), ElementsAre("a", "b"));
  EXPECT_EQ(all.result().reason(), v1::END_REASON_FINISHED);
}

TEST_F(LoopServiceTest, DeletingALoopEndsItsStreams) {
  Create();
  Advance();

  const absl::Status status = client().WatchEvents(
      OnLoop(), [this](const auto&) { return client().DeleteLoop(loop_id()).ok(); });

  EXPECT_THAT(status, FailsWith(kNotFound, "deleted"));
  EXPECT_THAT(client().GetLoop(loop_id()), FailsWith(kNotFound, "no loop"));
}

TEST_F(LoopServiceTest, ListsLoopsInPages) {
  std::multiset<std::string> made;
  for (int i = 0; i < 5; ++i) made.insert(client().CreateLoop({}).value().id());

  std::multiset<std::string> listed;
  v1::ListLoopsRequest request = Text{"page_size: 2"};
  do {
    const v1::ListLoopsResponse page = client().ListLoops(request).value();
    EXPECT_LE(page.loops_size(), 2);
    for (const v1::Loop& loop : page.loops()) listed.insert(loop.id());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());

  EXPECT_EQ(listed, made);
}

}  // namespace
}  // namespace tickwise::service
