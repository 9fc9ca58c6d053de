#include "conformance/runner/generated.h"

#include <variant>

#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "clients/cpp/describe.h"
#include "conformance/programs/program_generator.h"
#include "conformance/programs/program_shrinker.h"
#include "conformance/testees/mismatch.h"
#include "conformance/testees/staged_case.h"

namespace tickwise::conformance {
namespace {

constexpr uint64_t kOrdersInBugReport = 8;
// Far more than any generated program runs.
constexpr uint64_t kEndlessCallbacks = 1000;

}  // namespace

std::vector<Case> GenerateCases(uint64_t count, uint64_t seed,
                                const std::vector<std::string>& profiles) {
  std::vector<Case> cases;
  for (uint64_t index = 1; index <= count; ++index) {
    Case entry{.topic = "generated",
               .short_name = absl::StrCat(seed, "-", index),
               .rule = "A random program prints an order that Check finds possible.",
               .location = absl::StrCat("--generate ", index, " --seed ", seed),
               .subject = GenerateProgram(seed, index)};
    for (const std::string& profile : profiles) entry.expectations[profile].partial = true;
    cases.push_back(std::move(entry));
  }
  return cases;
}

Finding ShrinkingTestee::Test(const Case& entry, const Expectation& expectation) const {
  Finding finding = testee_->Test(entry, expectation);
  if (finding.status != CaseStatus::kFail) return finding;
  Case smallest = entry;
  smallest.subject =
      ShrinkProgram(std::get<v1::Program>(entry.subject), [&](const v1::Program& program) {
        Case candidate = entry;
        candidate.subject = program;
        if (!RunsToItsEnd(candidate)) return false;
        Finding smaller = testee_->Test(candidate, expectation);
        if (smaller.status != CaseStatus::kFail) return false;
        finding = std::move(smaller);
        return true;
      });
  finding.script = BugReport(smallest, finding);
  return finding;
}

// An endless candidate would cost the testee's whole time-out.
bool ShrinkingTestee::RunsToItsEnd(const Case& entry) const {
  v1::RunRequest request;
  files::SetSubject(entry.subject, request);
  request.set_profile(judge_.service_profile());
  request.set_max_callbacks(kEndlessCallbacks);
  const absl::StatusOr<v1::RunResponse> run = judge_.client().Run(request);
  return run.ok() && EndedByItself(run->result());
}

std::string ShrinkingTestee::BugReport(const Case& entry, const Finding& finding) const {
  std::string text = finding.script;
  if (text.empty()) text = CaseScript::Of(entry, profile()).value().Listing();
  if (!finding.observed.empty()) {
    absl::StrAppend(&text, "\n// ", base::Printable(name()), " printed:\n//   ",
                    Summarize(finding.observed.back()), "\n");
  }
  const absl::StatusOr<v1::ExploreResponse> search = judge_.Explore(entry, kOrdersInBugReport);
  if (!search.ok()) return text;
  absl::StrAppend(
      &text, "// ", profile(),
      search->result().complete() ? " can print only:\n" : " can print, among others:\n");
  for (const v1::Order& order : search->orders()) {
    absl::StrAppend(&text, "//   ", Summarize(Order::From(order)), "\n");
  }
  return text;
}

}  // namespace tickwise::conformance
