#include "runtimes/hunt/command/run_log.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::hunt {
namespace {

using ::testing::ElementsAre;

std::string Event(std::string_view event, std::string_view name, std::string_view outcome = "") {
  return absl::StrCat(R"({"file":"a.js","message":"no","event":")", event, R"(","name":")", name,
                      outcome.empty() ? "" : R"(","outcome":")", outcome, "\"}\n");
}

std::string Ran(std::string_view name, std::string_view outcome) {
  return Event("started", name) + Event("ended", name, outcome);
}

// Each as "FILE/NAME", and its message if it failed.
std::vector<std::string> Results(const std::string& log, const Ending& ending) {
  std::vector<std::string> lines;
  for (const auto& [test, result] : ReadRunLog(log, ending).results) {
    lines.push_back(absl::StrCat(test.file, "/", test.name));
    if (result.failed) absl::StrAppend(&lines.back(), ": ", result.message);
  }
  return lines;
}

Ending Failure() { return {.failed = true, .message = "exit code 1"}; }

TEST(RunLogTest, ASkippedTestDidNotRunAndARetriedOneHasNotFailed) {
  const std::string log =
      Ran("a", "skipped") + Ran("b", "retried") + Ran("b", "passed") + Ran("c", "failed");
  EXPECT_THAT(Results(log, Failure()), ElementsAre("a.js/b", "a.js/c: no"));
}

TEST(RunLogTest, AFileIsBlamedOnlyIfNoneOfItsTestsIs) {
  const std::string file_fails = Event("failedOutside", "");
  EXPECT_THAT(Results(Ran("a", "failed") + file_fails, Failure()), ElementsAre("a.js/a: no"));
  EXPECT_THAT(Results(Ran("a", "passed") + file_fails, Failure()),
              ElementsAre("a.js/: no", "a.js/a"));
}

TEST(RunLogTest, AFailureThatTheCommandOverlooksIsNone) {
  EXPECT_THAT(Results(Ran("a", "failed") + Event("failedOutside", ""), {}), ElementsAre("a.js/a"));
}

TEST(RunLogTest, ATestInWhichTheProcessDiesFails) {
  EXPECT_THAT(Results(Event("started", "a") + R"({"event":"end)", Failure()),
              ElementsAre("a.js/a: its process ended in it: exit code 1"));
}

TEST(RunLogTest, TheCommandIsBlamedForWhatNoTestExplainsUnlessFilesWereLeftOut) {
  Ending ending = Failure();
  EXPECT_THAT(Results(Ran("a", "passed"), ending), ElementsAre("/: exit code 1", "a.js/a"));
  ending.partial = true;
  EXPECT_THAT(Results(Ran("a", "passed"), ending), ElementsAre("a.js/a"));
}

TEST(RunLogTest, ACommandWithNoRunnerIsTheTest) {
  EXPECT_THAT(Results("", {}), ElementsAre("/"));
  EXPECT_THAT(Results("", Failure()), ElementsAre("/: exit code 1"));
}

TEST(FailureLineTest, PrefersAnErrorToWhatSurroundsIt) {
  EXPECT_EQ(FailureLine("  throw e;\n\x1b[31mTypeError: x\x1b[0m\nNode.js v24\n", ""),
            "TypeError: x");
  EXPECT_EQ(FailureLine("warning\n", "ok 1\nnot ok 2 sums\n"), "not ok 2 sums");
  EXPECT_EQ(FailureLine("first\nlast\n\n", "out\n"), "last");
}

}  // namespace
}  // namespace tickwise::hunt
