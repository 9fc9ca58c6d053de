#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/match.h"
#include "conformance/programs/program_generator.h"
#include "conformance/programs/program_printer.h"
#include "conformance/programs/program_shrinker.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace tickwise::conformance {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

v1::Program FromText(const std::string& text) {
  v1::Program program;
  CHECK(google::protobuf::TextFormat::ParseFromString(text, &program));
  return program;
}

PrintedProgram Printed(const std::string& text, const std::string& profile = "node24") {
  return PrintProgram(FromText(text), profile).value();
}

auto OnlyCaveat(Caveat::Kind kind) { return ElementsAre(Field(&Caveat::kind, kind)); }

TEST(ProgramPrinterTest, InlinesACallbackThatIsUsedOnce) {
  EXPECT_EQ(Printed(R"pb(main { set_timeout { callback: "a" delay_ms: 1.5 handle: "unused" } }
                         callbacks {
                           label: "a"
                           operations { next_tick { log: "it's\n" } }
                         })pb")
                .source,
            "setTimeout(() => {\n  process.nextTick(() => console.log('it\\'s\\n'));\n}, 1.5);\n");
}

TEST(ProgramPrinterTest, NamesAChainAndCountsItsRuns) {
  EXPECT_EQ(Printed(R"pb(main { set_immediate { callback: "a b" } }
                         callbacks {
                           label: "a b"
                           operations {
                             set_immediate { callback: "a b" }
                             last_run: 2
                           }
                         })pb")
                .source,
            "let runs_a_b = 0;\nfunction run_a_b() {\n  runs_a_b++;\n"
            "  if (runs_a_b <= 2) setImmediate(run_a_b);\n}\n\nsetImmediate(run_a_b);\n");
}

TEST(ProgramPrinterTest, GuardsAHandleThatMayBeUnboundOrLackTheMethod) {
  const std::string program = R"pb(main { unref: "t" }
                                   main { set_timeout { handle: "t" } }
                                   main { refresh: "t" })pb";
  EXPECT_EQ(Printed(program).source,
            "let h_t;\n\nif (h_t) h_t.unref();\nh_t = setTimeout(() => {}, 0);\nh_t.refresh();\n");
  EXPECT_THAT(Printed(program, "node8").source, HasSubstr("if (h_t.refresh) h_t.refresh();"));
}

TEST(ProgramPrinterTest, SaysWhereTheScriptFallsShort) {
  const std::string throwing_microtask = R"pb(main { queue_microtask { callback: "m" } }
                                              callbacks {
                                                label: "m"
                                                operations { throw: "x" }
                                              })pb";
  EXPECT_THAT(Printed(throwing_microtask).caveats, IsEmpty());
  EXPECT_THAT(Printed(throwing_microtask, "node10").caveats, OnlyCaveat(Caveat::Kind::kDiffers));
  EXPECT_THAT(Printed("main { start_io { latency_ms: 95 } }").caveats,
              OnlyCaveat(Caveat::Kind::kExactOnlyInReplay));
  EXPECT_THAT(Printed("main { start_io { kind: IO_KIND_PENDING } }").caveats,
              OnlyCaveat(Caveat::Kind::kNodeOnly));
}

TEST(ProgramPrinterTest, RefusesAnUndefinedLabel) {
  EXPECT_EQ(
      PrintProgram(FromText("main { next_tick { callback: 'x' } }"), "node24").status().message(),
      "no callback has the label 'x'");
}

TEST(ProgramGeneratorTest, CoversEveryActionAndPrintsExactly) {
  std::set<int> actions;
  for (int index = 0; index < 300; ++index) {
    const v1::Program program = GenerateProgram(1, index);
    for (const auto& op : program.main()) actions.insert(op.action_case());
    for (const auto& callback : program.callbacks()) {
      for (const auto& op : callback.operations()) actions.insert(op.action_case());
    }
    EXPECT_THAT(PrintProgram(program, "node8").value().caveats, IsEmpty()) << index;
  }
  EXPECT_EQ(actions.size(), v1::Operation::descriptor()->FindOneofByName("action")->field_count());
}

TEST(ProgramGeneratorTest, TheSeedAndTheIndexDecide) {
  EXPECT_EQ(GenerateProgram(1, 2).SerializeAsString(), GenerateProgram(1, 2).SerializeAsString());
  EXPECT_NE(GenerateProgram(1, 2).SerializeAsString(), GenerateProgram(2, 1).SerializeAsString());
}

TEST(ProgramShrinkerTest, LeavesOnlyWhatTheFailureNeeds) {
  const auto source = [](const v1::Program& program) {
    return PrintProgram(program, "node24").value().source;
  };
  const auto ticks = [&](const v1::Program& program) {
    return absl::StrContains(source(program), "nextTick");
  };
  int shrunk = 0;
  for (int index = 0; index < 20; ++index) {
    const v1::Program program = GenerateProgram(7, index);
    if (!ticks(program)) continue;
    ++shrunk;
    EXPECT_EQ(source(ShrinkProgram(program, ticks)), "process.nextTick(() => {\n});\n") << index;
  }
  EXPECT_GT(shrunk, 0);
}

}  // namespace
}  // namespace tickwise::conformance
