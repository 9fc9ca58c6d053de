#include "cli/hunt/reports.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <string>

namespace tickwise::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

hunt::Findings OneFlake() {
  hunt::Findings findings;
  findings.command = {"npm", "test"};
  findings.flaky = {{
      .test = {"test/job.test.js", 8, "job finishes"},
      .message = "expected 'done', got 'running'",
      .delays = {{"callback", "src/job.js", 4, 20,
                  "20 ms pass before the timer from src/job.js:4 fires"}},
      .stall_ms = 20,
      .token = "th1.abc",
      .failed_again = 5,
      .tried_again = 5,
  }};
  findings.steady.resize(205, {"test/other.test.js", 1, "steady"});
  findings.runs = 60;
  findings.points = 1912;
  findings.points_tried = 1840;
  findings.max_stall_ms = 200;
  return findings;
}

hunt::Findings OneOfEachVerdict() {
  hunt::Findings findings = OneFlake();
  hunt::Flake other = findings.flaky[0];
  other.test = {"test/slow.test.js", 0, ""};
  findings.timed_out = {other};
  other.known = true;
  other.shrunk = false;
  other.delays.push_back({.kind = "pool", .file = "a.js", .condition = "a read is late"});
  findings.flaky.push_back(other);
  findings.broken = {{{"", 0, "make check"}, "exit code 1", hunt::Broken::PlainRun::kPasses}};
  findings.unconfirmed = {{{"a.js", 3, "random"}, "unlucky"}};
  findings.outside_parties = {"the terminal"};
  findings.end = hunt::Findings::End::kInterrupted;
  return findings;
}

hunt::Findings WithText(const std::string& text) {
  hunt::Findings findings = OneFlake();
  findings.flaky[0].test.name = findings.flaky[0].message = text;
  findings.command = {"mocha", "-g", text};
  return findings;
}

TEST(HuntTextTest, GivesTheTestItsMessageTheDelayAndACommand) {
  EXPECT_EQ(HuntText(OneFlake()), R"(FLAKY  test/job.test.js:8  "job finishes"
  expected 'done', got 'running'
  if 20 ms pass before the timer from src/job.js:4 fires (failed again 5 times of 5)
  tickwise exec --token th1.abc -- npm test
1 flaky, 205 steady. 60 runs tried 1,840 of 1,912 points with up to 200 ms. This is not a proof.
)");
}

TEST(HuntTextTest, KeepsTheOtherVerdictsApart) {
  const std::string text = HuntText(OneOfEachVerdict());

  for (const char* part : {
           "\nKNOWN  test/slow.test.js\n",
           " fires and a read is late (failed again 5 times of 5; less delay may do)\n",
           "\nTIMEOUT  test/slow.test.js\n",
           "\nBROKEN  \"make check\"\n  exit code 1\n",
           "it passes in a plain run, so the virtual clock is the cause\n",
           "\nUNCONFIRMED  a.js:3  \"random\"\n",
           "\nTime ran at real speed beside what is not on the clock: the terminal.\n",
           "\nThe hunt was interrupted.\n",
           "\n2 flaky (1 known), 1 timed out, 1 broken, 1 unconfirmed, 205 steady. ",
       }) {
    EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST(HuntTextTest, QuotesTheCommandForAShell) {
  EXPECT_THAT(HuntText(WithText("it's $(x) *")), HasSubstr(R"(mocha -g 'it'\''s $(x) *')"));
  EXPECT_THAT(HuntText(WithText("")), HasSubstr("mocha -g ''\n"));
  EXPECT_THAT(HuntText(WithText("a'\n\xff")), HasSubstr(R"(mocha -g $'a\'\n\377')"));
}

TEST(HuntTextTest, CannotDriveATerminal) {
  const std::string text = HuntText(WithText("\x1b[2J\u009b2J\n£"));

  EXPECT_THAT(text, HasSubstr(R"("\x1b[2J\u009b2J\n£")"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, Not(HasSubstr("\u009b")));
}

TEST(HuntJsonTest, HasTheDocumentedFields) {
  auto json = nlohmann::json::parse(HuntJson(OneOfEachVerdict()));

  EXPECT_EQ(json["runs"], 60);
  EXPECT_EQ(json["flaky"][0], nlohmann::json::parse(R"({
    "test": "job finishes", "file": "test/job.test.js", "line": 8,
    "message": "expected 'done', got 'running'", "stallMs": 20, "token": "th1.abc",
    "delays": [{"kind": "callback", "file": "src/job.js", "line": 4, "ms": 20,
                "condition": "20 ms pass before the timer from src/job.js:4 fires"}],
    "command": "tickwise exec --token th1.abc -- npm test",
    "failedAgain": 5, "triedAgain": 5, "shrunk": true, "hangs": false, "known": false})"));
  EXPECT_EQ(json["timedOut"][0]["test"], "test/slow.test.js");
  EXPECT_EQ(json["broken"][0]["plainRun"], "passes");
  EXPECT_EQ(json["unconfirmed"][0]["test"], "random");
  EXPECT_EQ(json["end"], "interrupted");
}

TEST(HuntJunitTest, FailsOnlyNewFlakesAndBrokenTests) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(HuntJunit(OneOfEachVerdict()).c_str()));
  const pugi::xml_node suite = document.child("testsuites").child("testsuite");

  EXPECT_EQ(suite.attribute("tests").as_int(), 210);
  EXPECT_EQ(suite.attribute("failures").as_int(), 1);
  EXPECT_EQ(suite.attribute("errors").as_int(), 1);
  EXPECT_EQ(suite.attribute("skipped").as_int(), 3);
  EXPECT_THAT(suite.child("testcase").child_value("failure"), HasSubstr("--token th1.abc"));
}

TEST(HuntJunitTest, HoldsAnyText) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(HuntJunit(WithText("]]><a b=\"&\x01\uffff\xff")).c_str()));

  EXPECT_STREQ(document.select_node("//testcase/@name").attribute().value(),
               "]]><a b=\"&\\x01\\uffff\ufffd");
}

TEST(HuntMarkdownTest, MakesNoMarkupOfTheUsersText) {
  const std::string markdown = HuntMarkdown(WithText("<b>@all\n```"));

  EXPECT_THAT(markdown, HasSubstr(R"(- Failure: \<b\>\@all\\n\`\`\`)"));
  EXPECT_THAT(
      markdown,
      HasSubstr("```sh\ntickwise exec --token th1.abc -- mocha -g $'<b>@all\\n```'\n```\n"));
}

}  // namespace
}  // namespace tickwise::cli
