#include "base/junit.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/hunt/reports.h"
#include "cli/hunt/wording.h"

namespace tickwise::cli {
namespace {

using Verdict = HuntEntry::Verdict;

base::JunitCase PassingCase(const hunt::Test& test) {
  base::JunitCase result;
  result.name = TestName(test);
  result.class_name = test.file.empty() ? "command" : test.file;
  return result;
}

base::JunitCase ReportedCase(const HuntEntry& entry) {
  base::JunitCase result = PassingCase(entry.test);
  if (entry.verdict == Verdict::kFlaky || entry.verdict == Verdict::kBroken) {
    result.outcome = entry.verdict == Verdict::kFlaky ? "failure" : "error";
    result.type = VerdictLabel(entry.verdict);
    result.message = entry.message;
    result.details = EntryText(entry);
  } else {
    result.outcome = "skipped";
    result.message = absl::StrCat(VerdictLabel(entry.verdict), ": ", entry.message);
  }
  return result;
}

}  // namespace

std::string HuntJunit(const hunt::Findings& findings) {
  base::JunitSuite suite = {.name = "tickwise hunt", .cases = {}, .notes = HuntText(findings)};
  for (const HuntEntry& entry : HuntEntries(findings)) suite.cases.push_back(ReportedCase(entry));
  for (const hunt::Test& test : findings.steady) suite.cases.push_back(PassingCase(test));
  return base::JunitXml({std::move(suite)});
}

}  // namespace tickwise::cli
