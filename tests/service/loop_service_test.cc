#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "service/loops/loop_streams.h"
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

TEST_F(LoopServiceTest, ARetryOutlastsTheCallThatItRepeatsWhicheverArrivesFirst) {
  const Limits limits;
  Executor executor(0);
  LoopRegistry loops(limits, executor);
  v1::AdvanceRequest request = Text{"request_id: 'once' goal { callbacks: 5000 }"};
  request.set_loop_id(loops.Create({}, Text{std::string(kEndlessImmediates)}).value()->id());
  AdvanceStream retry(loops, {}, [] {});
  ASSERT_THAT(retry.Receive(request), Succeeds());
  v1::AdvanceResponse response;
  {
    AdvanceStream expired(loops, {}, [] {});
    ASSERT_THAT(expired.Receive(request), Succeeds());
    ASSERT_THAT(expired.Next(response), Succeeds());
  }

  response.Clear();
  while (!response.has_stop()) ASSERT_NE(retry.Next(response).value(), Flow::kWait);

  EXPECT_EQ(response.events_size(), 5000);
}

TEST_F(LoopServiceTest, ASeedGivesTheScheduleThatItGivesRun) {
  const std::string race = "main { set_timeout { log: 't' } } main { set_immediate { log: 'i' } }";
  std::set<std::vector<std::string>> orders;
  for (int seed = 0; seed < 20; ++seed) {
    const std::string field = " seed: " + std::to_string(seed);
    Create(race + field);
    const std::vector<std::string> lines = LinesOf(Advance("finish: true"));
    const Text run{"include_events: true program {" + race + "}" + field};
    EXPECT_EQ(lines, LinesOf(client().Run(run).value()));
    orders.insert(lines);
  }
  EXPECT_EQ(orders.size(), 2);
  EXPECT_THAT(client().CreateLoop(Text{"seed: 1 clock: CLOCK_WALL"}),
              FailsWith(kInvalidArgument, "seed: is only for virtual time"));
}

TEST_F(LoopServiceTest, ALoopThatFollowsAWitnessTakesNoLaterCall) {
  const std::string race = "main { set_timeout { log: 't' } } main { set_immediate { log: 'i' } }";
  const Text search{"profile: 'node18' limits { time_limit_ms: 600000 } program {" + race + "}"};
  const std::string witness =
      " witness: '" + client().Explore(search).value().orders(1).witness() + "'";
  EXPECT_THAT(client().CreateLoop(Text{"profile: 'node24'" + witness}),
              FailsWith(kInvalidArgument, "is for the profile \"node18\""));
  EXPECT_THAT(client().CreateLoop(Text{"witness: 'tw1'"}), FailsWith(kInvalidArgument, "witness"));
  Create(race + witness);

  EXPECT_THAT(LinesOf(Advance("callbacks: 2")), ElementsAre("t"));
  EXPECT_THAT(client().NextTick(OnLoop()), FailsWith(kFailedPrecondition, "witness"));
  EXPECT_EQ(Advance().stop().loop().result().reason(), v1::END_REASON_FINISHED);
}

class PendingTest : public ServerTest {
 protected:
  std::vector<std::string> Pending() {
    const v1::GetLoopRequest request = OnLoop("include_pending: true");
    const v1::GetLoopResponse response = client().GetLoop(request).value();
    std::vector<std::string> list;
    for (const v1::PendingCallback& each : response.pending()) {
      list.push_back(absl::StrCat(each.label(), each.has_due_ms() ? "@" : "",
                                  each.has_due_ms() ? std::to_string(int(each.due_ms())) : "",
                                  each.unrefed() ? " unrefed" : "",
                                  each.awaits_advance() ? " waits" : ""));
    }
    if (response.pending_omitted() > 0) list = {absl::StrCat(response.pending_omitted(), " more")};
    return list;
  }
};

TEST_F(PendingTest, ListsWhatIsQueuedAndWhatCallsWillQueue) {
  Create(R"(main { set_timeout { delay_ms: 100 log: 'late' handle: 'late' } }
            main { set_interval { delay_ms: 30 log: 'poll' handle: 'poll' } }
            main { set_timeout { delay_ms: 5 log: 'never' handle: 'never' } }
            main { set_timeout { delay_ms: 7 log: 'once' handle: 'once' } }
            main { start_io { latency_ms: 50 log: 'io' } }
            main { next_tick { log: 'tick' } } main { on_exit { log: 'exit' } }
            main { cancel: 'never' } main { unref: 'poll' })");
  EXPECT_THAT(Pending(), ElementsAre("tick waits", "once@7 waits", "poll@30 unrefed waits",
                                     "io@50 waits", "late@100 waits"));

  Advance("callbacks: 3");
  EXPECT_THAT(Pending(), ElementsAre("poll@30 unrefed", "io@50", "late@100"));
  Advance("time_ms: 40");
  EXPECT_THAT(Pending(), ElementsAre("io@50", "poll@60 unrefed", "late@100"));

  const Text later = OnLoop(R"(operations { refresh: 'late' } operations { refresh: 'once' }
                               operations { cancel: 'poll' })");
  ASSERT_THAT(client().Schedule(later), Succeeds());
  EXPECT_THAT(Pending(), ElementsAre("once@47", "io@50", "late@140"));
  Advance("duration_ms: 1");
  EXPECT_THAT(Pending(), ElementsAre("once@47", "io@50", "late@140"));

  ASSERT_THAT(client().Schedule(OnLoop("operations { next_tick {} repeat: 2500 }")), Succeeds());
  EXPECT_THAT(Pending(), ElementsAre("1503 more"));
}

TEST_F(PendingTest, APageShowsItsClampedDelays) {
  Create(R"(profile: 'browser' main { set_timeout { callback: 'again' } }
            callbacks { label: 'again' operations { set_timeout { callback: 'again' } } })");
  Advance("time_ms: 1");

  EXPECT_THAT(Pending(), ElementsAre("again@4"));
  EXPECT_THAT(client().NextTick(OnLoop()), FailsWith(kInvalidArgument, "a browser has no"));
}

}  // namespace
}  // namespace tickwise::service
