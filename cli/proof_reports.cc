#include "cli/proof_reports.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/json.h"
#include "base/junit.h"
#include "base/text.h"
#include "cli/presentation.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

constexpr size_t kLabelWidth = 9;

std::string LabelOf(v1::ProofVerdict verdict) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::ProofVerdict_Name(verdict), "PROOF_VERDICT_"));
}

std::string_view RunnerName(v1::TestRunner runner) {
  if (runner == v1::TEST_RUNNER_UNSPECIFIED) return "";
  return runner == v1::TEST_RUNNER_NODE ? "node:test" : "mocha";
}

std::string TitleOf(const v1::TestProof& test, const ProofReport& report) {
  if (!test.name().empty()) return test.name();
  const bool has_tests = report.proof.runner() != v1::TEST_RUNNER_UNSPECIFIED;
  return base::DisplayName(report.path) + (has_tests ? ", outside its tests" : "");
}

// The lines below a test's title, each behind `indent`.
std::string Details(const v1::TestProof& test, const std::string& indent) {
  if (test.verdict() == v1::PROOF_VERDICT_UNKNOWN) {
    return absl::StrCat(indent, base::Printable(test.reason()), "\n");
  }
  if (test.verdict() != v1::PROOF_VERDICT_REFUTED) return "";
  const v1::Order& order = test.counterexample();
  const std::string when = !test.seen_to_pass() && order.stall_ms() == 0
                               ? base::Printable(test.reason())
                               : absl::StrCat("it fails ", DescribeCondition(order));
  return absl::StrCat(indent, FormatFailure(order.error(), indent + "  "), "\n", indent, when, "\n",
                      indent, "witness: ", order.witness(), "\n");
}

std::string Tally(const v1::ProveResponse& proof) {
  std::vector<std::string> counts;
  for (const v1::ProofVerdict verdict : {v1::PROOF_VERDICT_PROVED, v1::PROOF_VERDICT_REFUTED,
                                         v1::PROOF_VERDICT_UNKNOWN, v1::PROOF_VERDICT_SKIPPED}) {
    const auto count = std::ranges::count(proof.tests(), verdict, &v1::TestProof::verdict);
    if (count > 0) counts.push_back(absl::StrCat(count, " ", LabelOf(verdict)));
  }
  return counts.empty() ? "No tests" : absl::StrJoin(counts, ", ");
}

bool Mentions(const v1::ProveResponse& proof, std::string_view words) {
  return std::ranges::any_of(proof.tests(), [words](const v1::TestProof& test) {
    return test.verdict() == v1::PROOF_VERDICT_UNKNOWN && test.reason().find(words) != words.npos;
  });
}

std::string Conclusion(const ProofReport& report) {
  const v1::ProveResponse& proof = report.proof;
  const std::string_view runner = RunnerName(proof.runner());
  std::string text =
      absl::StrCat(Tally(proof), " on ", report.profile, runner.empty() ? "" : " with ", runner,
                   ", in ", base::Count(proof.search().paths(), "path"), ".\n");
  const auto proved =
      std::ranges::find(proof.tests(), v1::PROOF_VERDICT_PROVED, &v1::TestProof::verdict);
  if (proved != proof.tests().end()) {
    absl::StrAppend(
        &text, "Proved means that ", proved->reason(),
        runner.empty() ? ": it cannot throw or exit with an error. Its output is not judged" : "",
        ".\n");
    for (const std::string& assumption : proof.search().assumptions()) {
      absl::StrAppend(&text, "This assumes that ", base::Printable(assumption), ".\n");
    }
  }
  if (proof.verdict() == v1::PROOF_VERDICT_REFUTED) {
    absl::StrAppend(&text, "To see a failure on real Node: tickwise replay ",
                    base::Printable(report.path), " --witness WITNESS\n");
  }
  if (Mentions(proof, "reads the clock")) {
    absl::StrAppend(
        &text, "If the script only stores the times that it reads, add --ignore-clock-values.\n");
  } else if (Mentions(proof, "the search reached")) {
    absl::StrAppend(&text,
                    "A longer --timeout, or a bound such as --max-stall 100, may let it finish.\n");
  } else if (Mentions(proof, "does not model")) {
    absl::StrAppend(&text,
                    "`tickwise hunt` looks for failures on real Node, whatever the tests use.\n");
  }
  return text;
}

}  // namespace

std::string ProofReport::Text() const {
  std::string text;
  for (const v1::TestProof& test : proof.tests()) {
    absl::StrAppend(&text, base::PadRight(LabelOf(test.verdict()), kLabelWidth),
                    base::Printable(TitleOf(test, *this)), "\n",
                    Details(test, std::string(kLabelWidth, ' ')));
  }
  return absl::StrCat(text, text.empty() ? "" : "\n", Conclusion(*this));
}

std::string ProofReport::Json() const {
  std::vector<base::JsonObject> tests;
  for (const v1::TestProof& test : proof.tests()) {
    base::JsonObject& json = tests.emplace_back();
    json.Add("name", test.name())
        .Add("file", test.file())
        .Add("line", test.line())
        .Add("verdict", LabelOf(test.verdict()))
        .Add("reason", test.reason())
        .Add("seenToPass", test.seen_to_pass());
    if (!test.has_counterexample()) continue;
    const v1::Order& order = test.counterexample();
    json.Add("error", FailureJson(order.error()))
        .Add("stallMs", order.stall_ms())
        .Add("stallIsLeast", order.stall_is_least())
        .Add("witness", order.witness());
  }
  const v1::Exploration& search = proof.search();
  return base::ToJson(base::JsonObject()
                          .Add("verdict", LabelOf(proof.verdict()))
                          .Add("runner", RunnerName(proof.runner()))
                          .Add("profile", profile)
                          .Add("complete", search.complete())
                          .Add("exhaustive", search.exhaustive())
                          .Add("causes", search.causes())
                          .Add("assumptions", search.assumptions())
                          .Add("warnings", search.warnings())
                          .Add("paths", search.paths())
                          .Add("tests", tests)) +
         "\n";
}

std::string ProofReport::Junit() const {
  base::JunitSuite suite = {.name = "tickwise prove", .cases = {}, .notes = Conclusion(*this)};
  for (const v1::TestProof& test : proof.tests()) {
    base::JunitCase& result = suite.cases.emplace_back();
    result.name = TitleOf(test, *this);
    result.class_name = base::DisplayName(path);
    if (test.verdict() == v1::PROOF_VERDICT_REFUTED) {
      result.outcome = "failure";
      result.type = LabelOf(test.verdict());
      result.message = test.counterexample().error().message();
      result.details = Details(test, "");
    } else if (test.verdict() != v1::PROOF_VERDICT_PROVED) {
      result.outcome = "skipped";
      result.message = absl::StrCat(LabelOf(test.verdict()), ": ", test.reason());
    }
  }
  return base::JunitXml({std::move(suite)});
}

}  // namespace tickwise::cli
