#include "cli/hunt/known_flaky.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace tickwise::cli {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const hunt::Test kJob = {"test/job.test.js", 8, "job finishes"};

bool Excuses(const absl::StatusOr<KnownFlaky>& list, const hunt::Test& test) {
  hunt::Findings findings;
  findings.flaky.emplace_back().test = test;
  list.value().Apply(findings);
  return findings.flaky[0].known;
}

std::string ErrorOf(std::string_view text) {
  return std::string(KnownFlaky::Parse(text, "known.txt").status().message());
}

TEST(KnownFlakyTest, ReadsTheKeptSampleOfVersion1) {
  const auto list = KnownFlaky::Read("cli/hunt/testdata/known-flaky-v1.txt");

  EXPECT_TRUE(Excuses(list, kJob));
  EXPECT_TRUE(Excuses(list, {"test/cache.test.js", 40, R"(cache > #get() says "miss" # twice)"}));
  EXPECT_TRUE(Excuses(list, {"test/legacy.test.js", 1, "any test"}));
  EXPECT_TRUE(Excuses(list, {"", 0, "npm run e2e"}));
  EXPECT_TRUE(Excuses(list, {"test/other.test.js", 1, "a bare name"}));
  EXPECT_FALSE(Excuses(list, {"test/job.test.js", 8, "job"}));
  EXPECT_FALSE(Excuses(list, {"test/job.test.js", 8, "job finishes twice"}));
  EXPECT_FALSE(Excuses(list, {"test/other.test.js", 8, "job finishes"}));
}

TEST(KnownFlakyTest, ReadsAFileAsEditorsSaveIt) {
  for (const std::string_view text : {
           "\xEF\xBB\xBFversion: 1\r\n\r\ntest/job.test.js \"job finishes\"\r\n",
           "  test/job.test.js\t\"job finishes\"  ",
           "test\\job.test.js \"job finishes\"",
           "KNOWN  test/job.test.js:99  \"job finishes\"",
       }) {
    EXPECT_TRUE(Excuses(KnownFlaky::Parse(text, "known.txt"), kJob)) << text;
  }
}

TEST(KnownFlakyTest, NamesTheLineOfAMistake) {
  EXPECT_EQ(ErrorOf("\nversion: 2"),
            "known.txt:2: this Tickwise reads known-flaky lists of version 1");
  EXPECT_THAT(ErrorOf("a.js \"open"), HasSubstr("known.txt:1: put the test's name between"));
  EXPECT_THAT(ErrorOf("a.js \"name\" more"), HasSubstr("known.txt:1: put the test's name between"));
  EXPECT_THAT(ErrorOf("a.js “name”"), HasSubstr("straight quotes"));
  EXPECT_THAT(ErrorOf("caf\xe9"), HasSubstr("UTF-8"));
}

TEST(KnownFlakyTest, NotesEntriesThatExcuseNothing) {
  hunt::Findings findings;
  findings.steady = {kJob};

  KnownFlaky::Parse("job finishes\ngone.js", "known.txt").value().Apply(findings);

  EXPECT_THAT(findings.notes, ElementsAre("known.txt:1 is listed as flaky, but was steady.",
                                          "known.txt:2 names no test that ran."));
}

}  // namespace
}  // namespace tickwise::cli
