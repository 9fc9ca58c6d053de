#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "clients/cpp/output.h"
#include "tests/service/server_fixture.h"

namespace tickwise::service {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Property;
using ::testing::UnorderedElementsAre;
using enum absl::StatusCode;
using OrderServiceTest = ServerTest;

const std::string kRace = R"(program {
  main { set_timeout { log: "timeout" } }
  main { set_immediate { log: "immediate" } } })";
const std::string kEndlessTicks = R"(program {
  main { next_tick { callback: "again" } }
  callbacks { label: "again" operations { next_tick { callback: "again" } } } })";

TEST_F(OrderServiceTest, RunReportsOutputAndEvents) {
  const v1::RunResponse run = client()
                                  .Run(Text{R"(include_queues: true program {
    main { set_timeout { delay_ms: 3600000 callback: "late" } }
    main { set_timeout { log: "never" handle: "t" } }
    main { cancel: "t" }
    callbacks { label: "late" operations { log: "héllo" } operations { exit: 3 } } })"})
                                  .value();

  EXPECT_THAT(OutputLines(run), ElementsAre("héllo"));
  EXPECT_EQ(run.result().reason(), v1::END_REASON_EXITED);
  EXPECT_EQ(run.result().exit_code(), 3);
  ASSERT_EQ(run.events_size(), 2);
  EXPECT_THAT(run.events(0).cancelled(), ElementsAre(run.events(0).queued(1).ticket()));
  const v1::Event& late = run.events(1);
  EXPECT_EQ(late.ticket(), run.events(0).queued(0).ticket());
  EXPECT_EQ(late.time_ms(), 3600000);
  EXPECT_EQ(late.phase(), v1::PHASE_TIMERS);
  EXPECT_EQ(late.kind(), v1::CALLBACK_KIND_TIMEOUT);
  EXPECT_EQ(late.label(), "late");
  EXPECT_EQ(late.scheduled_by(), 1);
  EXPECT_THAT(late.lines(), ElementsAre("héllo"));
}

TEST_F(OrderServiceTest, RunReportsDelaysAndThrowsWithTheQueues) {
  for (const auto& [profile, least_delay] : {std::pair{"node24", 1}, std::pair{"browser", 0}}) {
    v1::RunRequest request = Text{R"(include_queues: true program {
      main { set_timeout { callback: "fail" } }
      main { queue_microtask { log: "job" } }
      callbacks { label: "fail" operations { throw: "no" } } })"};
    request.set_profile(profile);
    const v1::RunResponse run = client().Run(request).value();

    ASSERT_GE(run.events_size(), 3);
    EXPECT_TRUE(run.events(0).queued(0).has_delay_ms());
    EXPECT_EQ(run.events(0).queued(0).delay_ms(), least_delay);
    EXPECT_FALSE(run.events(0).queued(1).has_delay_ms());
    EXPECT_FALSE(run.events(1).has_thrown());
    EXPECT_EQ(run.events(2).thrown(), "Error: no");
  }
}

TEST_F(OrderServiceTest, AnOrdersConditionsArePlacedInItsRun) {
  const v1::ExploreResponse found = client()
                                        .Explore(Text{R"(script { entry: "a.js" files {
    key: "a.js"
    value: "setImmediate(() => {\n"
           "  setTimeout(console.log, 50, 'a');\n"
           "  setTimeout(console.log, 10, 'b');\n"
           "});" } })"})
                                        .value();

  ASSERT_EQ(found.orders_size(), 2);
  EXPECT_EQ(found.orders(0).conditions_size(), 0);
  ASSERT_EQ(found.orders(1).conditions_size(), 1);
  const v1::Condition& stall = found.orders(1).conditions(0);
  EXPECT_EQ(found.orders(1).reason(), "if " + stall.text());
  EXPECT_EQ(stall.stall_ms(), 40);
  EXPECT_EQ(stall.sequence(), 2);
  EXPECT_TRUE(stall.is_in_callback());
  EXPECT_THAT(stall.lines(),
              ElementsAre(Property(&v1::SourceLine::line, 2), Property(&v1::SourceLine::line, 3)));
}

TEST_F(OrderServiceTest, BadProgramsAreRefusedByField) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "subject:"},
      {"program {} profile: 'node9'", "profile: there is no \"node9\""},
      {"program { version: 2 }", "program.version:"},
      {"program { main {} }", "program.main[0]: needs an action"},
      {"program { main { next_tick { callback: 'x' } } }", "program.main[0].next_tick.callback:"},
      {"program { main { next_tick { handle: 'x' } } }", "program.main[0].next_tick.handle:"},
      {"program { main { log: 'a' } main { cancel: 'x' } }", "program.main[1].cancel:"},
      {"program { main { busy_ms: nan } }", "program.main[0].busy_ms:"},
      {"program { main { log: 'a' repeat: 0 } }", "program.main[0].repeat:"},
      {"program { main { set_immediate { client_callback: 'f' } } }", "only for hosted loops"},
      {"program { callbacks { label: 'a' } callbacks { label: 'a' } }", "callbacks[1].label:"},
      {"program { callbacks { label: 'a' operations { start_io { latency_ms: -1 } } } }",
       "program.callbacks[0].operations[0].start_io.latency_ms:"},
      {"program {} time_limit_ms: -1", "time_limit_ms:"},
      {"program {} witness: 'nonsense'", "witness:"},
      {"script { entry: 'a.js' }", "script.entry:"},
  };
  for (const auto& [request, message] : cases) {
    EXPECT_THAT(client().Run(Text{request}), FailsWith(kInvalidArgument, message)) << request;
  }
}

TEST_F(OrderServiceTest, AnEndlessChainEndsAtItsBudgetWithItsEvents) {
  const v1::RunResponse run =
      client().Run(Text{kEndlessTicks + "max_callbacks: 20000 include_events: true"}).value();

  EXPECT_EQ(run.result().reason(), v1::END_REASON_CALLBACK_BUDGET);
  EXPECT_EQ(run.events_size(), 20000);
}

TEST_F(OrderServiceTest, AnEndlessChainEndsAtItsTimeLimit) {
  const v1::RunResponse run =
      client().Run(Text{kEndlessTicks + "max_callbacks: 1000000000 time_limit_ms: 20"}).value();

  EXPECT_EQ(run.result().reason(), v1::END_REASON_TIME_LIMIT);
  EXPECT_THAT(run.result().message(), HasSubstr("20ms"));
}

TEST_F(OrderServiceTest, MuchOutputComesInMessagesThatAnyClientAccepts) {
  size_t bytes = 0;
  bool truncated = false;
  const absl::Status status = client().Run(
      Text{"include_events: true program { main { log: '€€€€€€€€€€€' repeat: 200000 } }"},
      [&](const v1::RunResponse& part) {
        EXPECT_LT(part.ByteSizeLong(), 4 << 20);
        for (const v1::Output& output : part.output()) {
          EXPECT_EQ(output.raw(), "");
          bytes += output.text().size();
        }
        for (const v1::Event& event : part.events()) truncated = event.truncated();
        return true;
      });

  EXPECT_THAT(status, Succeeds());
  EXPECT_EQ(bytes, 34 * 200000);
  EXPECT_TRUE(truncated);
}

TEST_F(OrderServiceTest, EachExploredOrderReplaysAndIsPossible) {
  const v1::ExploreResponse explored = client().Explore(Text{kRace}).value();

  EXPECT_TRUE(explored.result().complete());
  std::vector<std::vector<std::string>> orders;
  for (const v1::Order& order : explored.orders()) {
    orders.emplace_back(order.lines().begin(), order.lines().end());
    const Text replay{kRace + "witness: '" + order.witness() + "'"};
    EXPECT_EQ(OutputLines(client().Run(replay).value()), orders.back());
    v1::CheckRequest check = Text{kRace};
    *check.mutable_observed()->mutable_lines() = order.lines();
    EXPECT_EQ(client().Check(check).value().verdict(), v1::VERDICT_POSSIBLE);
  }
  EXPECT_THAT(orders, UnorderedElementsAre(ElementsAre("timeout", "immediate"),
                                           ElementsAre("immediate", "timeout")));
}

TEST_F(OrderServiceTest, CheckSaysWhatCouldComeNext) {
  const v1::CheckResponse judged =
      client().Check(Text{kRace + "observed { lines: ['timeout', 'timeout'] }"}).value();

  EXPECT_EQ(judged.verdict(), v1::VERDICT_IMPOSSIBLE);
  EXPECT_EQ(judged.matched_lines(), 1);
  EXPECT_THAT(judged.possible_next_lines(), ElementsAre("immediate"));
}

TEST_F(OrderServiceTest, ASearchThatRunsOutOfTimeIsIncomplete) {
  const Text request{kEndlessTicks + "limits { max_callbacks: 1000000000 time_limit_ms: 20 }"};

  const v1::Exploration result = client().Explore(request).value().result();

  EXPECT_FALSE(result.complete());
  EXPECT_FALSE(result.causes().empty());
  EXPECT_EQ(client().Check(request).value().verdict(), v1::VERDICT_UNKNOWN);
}

TEST_F(OrderServiceTest, AScriptsEventsHaveTheirFileAndLine) {
  const v1::RunResponse run =
      client()
          .Run(Text{R"pb(include_events: true
                         script {
                           source: "require('./lib.js')"
                           argv: "hello"
                           files {
                             key: "lib.js"
                             value: "\nsetImmediate(() => console.error(process.argv[2]))"
                           }
                         })pb"})
          .value();

  ASSERT_EQ(run.events_size(), 2);
  EXPECT_THAT(run.events(1).file(), HasSubstr("lib.js"));
  EXPECT_EQ(run.events(1).line(), 2);
  EXPECT_THAT(run.events(1).error_lines(), ElementsAre("hello"));
}

TEST_F(OrderServiceTest, OutputThatIsNotUtf8KeepsItsBytes) {
  const std::string script =
      "script { source: 'process.stdout.write(Buffer.from([97, 255, 10]))' }";
  const auto verdict = [&](const std::string& observed) {
    return client().Check(Text{script + "observed {" + observed + "}"}).value().verdict();
  };

  const v1::RunResponse run = client().Run(Text{script + "include_events: true"}).value();

  EXPECT_THAT(LinesOf(run), ElementsAre("a\uFFFD"));
  ASSERT_EQ(run.output_size(), 1);
  EXPECT_EQ(run.output(0).raw(), "a\377\n");
  EXPECT_EQ(verdict(R"(raw_lines: "a\377")"), v1::VERDICT_POSSIBLE);
  EXPECT_EQ(verdict("lines: 'a\uFFFD'"), v1::VERDICT_UNKNOWN);
  EXPECT_EQ(verdict("lines: 'b'"), v1::VERDICT_IMPOSSIBLE);
}

TEST_F(OrderServiceTest, ListsProfilesInProcess) {
  EXPECT_THAT(Client(server().InProcessChannel()).ListProfiles().value().profiles(),
              Contains(testing::AllOf(Property(&v1::Profile::name, "node24"),
                                      Property(&v1::Profile::is_default, true))));
}

TEST(TextTest, StrayBytesAreReplacedAndCharactersStayWhole) {
  EXPECT_EQ(base::ToUtf8("a\xFF€\xE2\x82"), "a\uFFFD€\uFFFD\uFFFD");
  EXPECT_EQ(base::ToUtf8("€€€", 7), "€€...");
}

}  // namespace
}  // namespace tickwise::service
