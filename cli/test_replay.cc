#include "cli/test_replay.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

constexpr size_t kIndentOfSubtest = 4;

// Without what the two runners escape, drop or join in their own ways.
std::string Plain(std::string_view name) {
  const std::string spaced =
      absl::StrReplaceAll(name, {{" > ", " "}, {"\\n", " "}, {"\\t", " "}, {"\\", ""}, {"#", ""}});
  return absl::StrJoin(absl::StrSplit(spaced, absl::ByAnyChar(" \n\t"), absl::SkipEmpty()), " ");
}

struct TestTally {
  int passes = 0;
  int failures = 0;
};

// By full name. node:test nests its lines, and Mocha joins the names.
std::map<std::string, TestTally> ReadReport(std::string_view report) {
  std::map<std::string, TestTally> tallies;
  std::vector<std::string_view> open;
  for (std::string_view line : absl::StrSplit(report, '\n', absl::SkipWhitespace())) {
    const size_t indent = line.find_first_not_of(' ');
    line.remove_prefix(indent);
    if (absl::ConsumePrefix(&line, "# Subtest: ")) {
      open.resize(indent / kIndentOfSubtest);
      open.push_back(line);
      continue;
    }
    const bool has_failed = absl::ConsumePrefix(&line, "not ");
    if (!absl::ConsumePrefix(&line, "ok ")) continue;
    line.remove_prefix(std::min(line.find(' '), line.size()));
    if (!open.empty() && absl::ConsumePrefix(&line, " -")) open.resize(indent / kIndentOfSubtest);
    TestTally& tally = tallies[Plain(absl::StrCat(absl::StrJoin(open, " "), line))];
    ++(has_failed ? tally.failures : tally.passes);
  }
  return tallies;
}

}  // namespace

std::string FirstTestDifference(const v1::RunResponse& expected,
                                const base::SubprocessResult& actual) {
  std::map<std::string, TestTally> tallies = ReadReport(actual.out);
  const bool has_exited = actual.end == base::SubprocessResult::End::kExited;
  bool any_fails = false;
  for (const v1::TestResult& test : expected.tests()) {
    any_fails = any_fails || test.has_failure();
    if (test.has_failure() || test.skipped() || --tallies[Plain(test.name())].passes >= 0) continue;
    // A process that dies or hangs may not have written its whole report.
    if (!has_exited || expected.result().reason() != v1::END_REASON_FINISHED) continue;
    return absl::StrCat("\"", base::Printable(test.name()),
                        "\" did not pass, as it does in the witness");
  }
  for (const v1::TestResult& test : expected.tests()) {
    // Mocha has no line for a test whose hook fails, and two for one that fails after its end.
    const TestTally& tally = tallies[Plain(test.name())];
    if (!test.has_failure() || tally.failures > 0 || tally.passes <= 0) continue;
    return absl::StrCat("\"", base::Printable(test.name()), "\" passed, and fails in the witness");
  }
  const bool must_fail = any_fails || expected.result().exit_code() != 0;
  const bool has_failed = !has_exited || actual.code != 0;
  if (must_fail == has_failed || (!must_fail && !EndedByItself(expected.result()))) return "";
  return absl::StrCat("Node ", actual.DescribeEnd(), ", and the witness's run ",
                      must_fail ? "fails" : "passes");
}

}  // namespace tickwise::cli
