#include <atomic>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/service/server_fixture.h"

namespace tickwise::service {
namespace {

using ::testing::HasSubstr;
using enum absl::StatusCode;
using LimitsTest = ServerTest;

const std::string kChatter = R"(main { set_immediate { callback: "again" } }
  callbacks { label: "again" operations { log: "a line of output" repeat: 20 }
                             operations { set_immediate { callback: "again" } } })";
const std::string kBomb = R"(main { next_tick { callback: "split" } }
  callbacks { label: "split" operations { next_tick { callback: "split" } repeat: 1000 } })";
const std::string kEndlessSearch = R"(limits { max_callbacks: 1000000000 time_limit_ms: 50000 }
  program { main { next_tick { callback: "again" } }
            callbacks { label: "again" operations { next_tick { callback: "again" } } } })";

TEST_F(LimitsTest, Loops) {
  Restart({.limits = {.max_loops = 1}});
  Create();

  EXPECT_THAT(client().CreateLoop({}), FailsWith(kResourceExhausted, "--max-loops"));
  ASSERT_THAT(client().DeleteLoop(loop_id()), Succeeds());
  EXPECT_THAT(client().CreateLoop({}), Succeeds());
}

TEST_F(LimitsTest, SizesAndBudgets) {
  Restart({.limits = {.max_request_bytes = 2000,
                      .max_source_bytes = 100,
                      .max_callbacks = 50,
                      .max_call_ms = 50'000}});
  const auto script = [](size_t bytes) {
    return Text{"script { source: '" + std::string(bytes, ';') + "' }"};
  };

  EXPECT_THAT(client().Run(script(2000)), FailsWith(kResourceExhausted, "--max-request-bytes"));
  EXPECT_THAT(client().Run(script(101)), FailsWith(kResourceExhausted, "--max-source-bytes"));
  EXPECT_THAT(client().Run(Text{"program {} max_callbacks: 51"}),
              FailsWith(kInvalidArgument, "--max-callbacks"));
  EXPECT_THAT(client().Run(Text{"program {} time_limit_ms: 50001"}),
              FailsWith(kInvalidArgument, "--max-call-ms"));
  EXPECT_EQ(client().Run(Text{"program {" + kChatter + "}"})->result().callbacks(), 50);
}

TEST_F(LimitsTest, TheTimeOfOneAdvance) {
  Restart({.limits = {.max_call_ms = 10}});
  Create(kChatter);

  EXPECT_EQ(Advance("max_callbacks: 1000000000").stop().reason(), v1::STOP_REASON_TIME_LIMIT);
}

TEST_F(LimitsTest, PendingCallbacks) {
  Restart({.limits = {.max_pending_callbacks = 10}});
  Create("main { set_timeout {} repeat: 10 }");
  EXPECT_THAT(client().NextTick(OnLoop()),
              FailsWith(kResourceExhausted, "--max-pending-callbacks"));

  Create(kBomb);
  EXPECT_EQ(Advance().stop().loop().result().reason(), v1::END_REASON_RESOURCE_LIMIT);
}

TEST_F(LimitsTest, AWatcherIsToldOfDroppedEventsButAnAdvanceLosesNone) {
  Restart({.limits = {.max_retained_events = 10}});
  Create("main { next_tick {} repeat: 4999 }");

  const v1::AdvanceResponse advanced = Advance("finish: true");

  EXPECT_EQ(advanced.events_size(), 5000);
  EXPECT_EQ(client().GetLoop(loop_id())->first_retained_sequence(), 4991);
  const auto ignore = [](const v1::WatchEventsResponse&) { return true; };
  EXPECT_THAT(client().WatchEvents(OnLoop("after_sequence: 4989"), ignore),
              FailsWith(kOutOfRange, "--max-retained-events"));
  EXPECT_THAT(client().WatchEvents(OnLoop("after_sequence: 4990"), ignore), Succeeds());
}

TEST_F(LimitsTest, TheMemoryOfAllLoopsTogether) {
  Restart({.limits = {.max_loop_memory_bytes = 1 << 20}});
  Create(kBomb);
  EXPECT_THAT(Advance().stop().loop().result().message(), HasSubstr("--max-loop-memory-bytes"));

  const Text large{"main { log: '" + std::string(100'000, 'x') + "' }"};
  std::vector<std::string> made;
  absl::StatusOr<v1::Loop> loop;
  while (made.size() < 20 && (loop = client().CreateLoop(large)).ok()) made.push_back(loop->id());

  ASSERT_THAT(loop, FailsWith(kResourceExhausted, "--max-loop-memory-bytes"));
  ASSERT_THAT(client().DeleteLoop(made.at(0)), Succeeds());
  EXPECT_THAT(client().CreateLoop(large), Succeeds());
}

TEST_F(LimitsTest, FinishedCallbacksGiveTheirMemoryBack) {
  Restart({.limits = {.max_retained_events = 10, .max_loop_memory_bytes = 4 << 20}});
  Create();
  // Each interval mentions its own name, and together they are three times the limit.
  for (int round = 0; round < 120; ++round) {
    v1::ScheduleRequest request = OnLoop();
    for (int i = 0; i < 100; ++i) {
      const std::string name = absl::StrCat(round, "-", i);
      v1::Timer& timer = *request.add_operations()->mutable_set_interval();
      timer.set_handle(name);
      timer.set_callback(name);
      v1::Callback& callback = *request.add_callbacks();
      callback.set_label(name);
      callback.add_operations()->set_cancel(name);
      callback.add_operations()->set_log(std::string(1000, 'x'));
    }
    ASSERT_THAT(client().Schedule(request), Succeeds()) << round;
    ASSERT_EQ(Advance().stop().reason(), v1::STOP_REASON_IDLE);
  }
  EXPECT_THAT(client().Cancel(OnLoop("handle: '119-0'")), Succeeds());
  EXPECT_THAT(client().Cancel(OnLoop("handle: '0-0'")), FailsWith(kNotFound, "long ago"));
}

TEST_F(LimitsTest, TheMemoryOfTheProcess) {
  Restart({.limits = {.max_memory_bytes = 1}});

  EXPECT_THAT(client().Check(Text{kEndlessSearch}),
              FailsWith(kResourceExhausted, "--max-memory-bytes"));
}

TEST_F(LimitsTest, AnUnusedLoopExpiresButAWatchedOneStays) {
  Restart({.limits = {.loop_idle_ms = 1000}});
  Create("clock: CLOCK_WALL");

  const absl::Status status = client().WatchEvents(OnLoop(), [this](const auto&) {
    const std::string unused = client().CreateLoop({}).value().id();
    EXPECT_TRUE(Eventually([this] { return client().ListLoops({})->loops_size() < 2; }));
    EXPECT_THAT(client().GetLoop(unused), FailsWith(kNotFound, "unused for 1s"));
    EXPECT_THAT(client().GetLoop(loop_id()), Succeeds());
    return false;
  });

  EXPECT_THAT(status, FailsWith(kCancelled, ""));
}

TEST_F(LimitsTest, ALongSearchLeavesRoomForShortCallsAndEndsWithItsCall) {
  Restart({.limits = {.max_searches = 1}});
  v1::ExploreRequest vast =
      Text{"limits { max_orders: 1000000000 max_paths: 1000000000 time_limit_ms: 600000 }"};
  for (int delay = 20; delay > 0; --delay) {
    *vast.mutable_program()->add_main() =
        Text{absl::StrCat("set_timeout { delay_ms: ", delay, " log: '", delay, "' }")};
  }

  const absl::Status status = client().Explore(vast, [this](const auto&) {
    EXPECT_THAT(client().Check(Text{"program {}"}),
                FailsWith(kResourceExhausted, "--max-searches"));
    EXPECT_THAT(client().Run(Text{"program {}"}), Succeeds());
    EXPECT_THAT(client().CreateLoop({}), Succeeds());
    return false;
  });

  EXPECT_THAT(status, FailsWith(kCancelled, ""));
  EXPECT_TRUE(Eventually([this] { return client().Check(Text{"program {}"}).ok(); }));
}

TEST_F(LimitsTest, LongCallbacksLeaveRoomForOtherLoopsAndEndWithTheirLoop) {
  const Text endless{"ref: 'h' repeat: 4000000000"};
  // Of each kind, more than the threads that the server starts with.
  const int count = 2 * (static_cast<int>(std::thread::hardware_concurrency()) + 6);
  std::latch began(count);
  std::atomic<int> ended = 0;
  std::vector<std::string> ids;
  std::vector<std::jthread> callers;
  for (int i = 0; i < count; ++i) {
    Create("main { set_immediate { handle: 'h' client_callback: 'f' } }");
    ids.push_back(loop_id());
    callers.emplace_back([&, id = loop_id(), in_result = i % 2 == 0] {
      const auto answer = [&](const v1::Invocation&, v1::CallbackResult& result) {
        if (in_result) *result.add_operations() = endless;
        result.add_operations()->mutable_next_tick()->set_callback("long");
        *result.add_callbacks() = Text{"label: 'long' operations {" + endless.text + "}"};
        began.count_down();
      };
      client().Attach(id, {}, answer).IgnoreError();
      ++ended;
    });
  }
  began.wait();

  Create("main { set_timeout { log: 'short' } }");
  EXPECT_THAT(LinesOf(Advance()), testing::ElementsAre("short"));
  EXPECT_EQ(client().ListLoops({}).value().loops_size(), count + 1);
  EXPECT_EQ(ended, 0);

  for (const std::string& id : ids) EXPECT_THAT(client().DeleteLoop(id), Succeeds());
}

TEST_F(LimitsTest, AStalledWatcherHoldsBackOnlyItself) {
  Restart({.limits = {.max_streams = 2}});
  Create(kChatter);
  Advance("callbacks: 1");

  const absl::Status status = client().WatchEvents(OnLoop(), [this](const auto&) {
    EXPECT_EQ(Advance("callbacks: 20000").events_size(), 20000);
    return client()
        .WatchEvents(OnLoop(),
                     [this](const auto&) {
                       EXPECT_THAT(client().Advance(OnLoop()),
                                   FailsWith(kResourceExhausted, "--max-streams"));
                       return false;
                     })
        .ok();
  });

  EXPECT_THAT(status, FailsWith(kCancelled, ""));
}

TEST_F(LimitsTest, ARunWhoseReaderStallsGivesUpItsPlace) {
  Restart({.limits = {.max_runs = 1, .max_write_stall_ms = 50}});
  const Text flood{"max_output_bytes: 1000000000 time_limit_ms: 600000 program {" + kChatter + "}"};

  const absl::Status status = client().Run(flood, [this](const auto&) {
    EXPECT_TRUE(Eventually([this] { return client().Run(Text{"program {}"}).ok(); }));
    return true;
  });

  EXPECT_THAT(status, FailsWith(kCancelled, "--max-write-stall-ms is 50"));
}

TEST_F(LimitsTest, OnlyACallbacksOwnWorkCountsTowardsItsLimit) {
  Restart({.limits = {.max_callback_cpu_ms = 300}});
  // The Cancel is then the operation at which the loop checks its limits.
  Create("main { set_timeout { delay_ms: 1000 handle: 'last' } repeat: 4095 }");
  Advance("callbacks: 1");
  absl::SleepFor(absl::Milliseconds(400));
  ASSERT_THAT(client().Cancel(OnLoop("handle: 'last'")), Succeeds());
  EXPECT_EQ(Advance().stop().reason(), v1::STOP_REASON_IDLE);

  ASSERT_THAT(client().Schedule(OnLoop("operations { ref: 'last' repeat: 4000000000 }")),
              Succeeds());
  EXPECT_THAT(Advance().stop().loop().result().message(), HasSubstr("--max-callback-cpu-ms"));
}

TEST_F(LimitsTest, ALongHistoryIsDroppedAndTheLoopGoesOn) {
  Restart({.limits = {.max_history_bytes = 100'000}});
  Create(kChatter);
  EXPECT_THAT(client().ExportLoop(loop_id()), FailsWith(kFailedPrecondition, "nothing yet"));
  Advance("callbacks: 5");
  EXPECT_THAT(client().ExportLoop(loop_id()), Succeeds());

  EXPECT_EQ(Advance("callbacks: 500").events_size(), 500);
  EXPECT_THAT(client().ExportLoop(loop_id()), FailsWith(kResourceExhausted, "--max-history-bytes"));
}

}  // namespace
}  // namespace tickwise::service
