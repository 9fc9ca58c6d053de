#include "conformance/testees/service_testee.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cpp/describe.h"
#include "clients/cpp/output.h"
#include "conformance/testees/hosted_run.h"
#include "conformance/testees/mismatch.h"

namespace tickwise::conformance {
namespace {

using Events = google::protobuf::RepeatedPtrField<v1::Event>;

Sighting SightingOf(std::string source, const Events& events, const v1::RunResult& result) {
  Sighting sighting{.source = std::move(source), .order = {.exit_code = result.exit_code()}};
  for (const v1::Event& event : events) {
    for (const std::string& line : event.lines()) {
      sighting.order.lines.push_back(line);
      sighting.phases.push_back(NameOf(event.phase()));
    }
  }
  return sighting;
}

// A warning beside a fatal error only guesses at its cause.
bool IsInexact(const v1::RunResult& result) {
  return !result.warnings().empty() && result.reason() != v1::END_REASON_FATAL_ERROR;
}

Finding JudgeTimes(const Case& entry, const std::string& source, const Events& events) {
  for (const auto& [line, time_ms] : entry.times_ms) {
    const auto event = std::ranges::find_if(events, [&](const v1::Event& other) {
      return std::ranges::count(other.lines(), line) > 0;
    });
    if (event != events.end() && std::floor(event->time_ms()) == time_ms) continue;
    return {
        CaseStatus::kFail,
        absl::StrCat(source, ": \"", line, "\" must come at ", time_ms, " ms, but ",
                     event == events.end() ? "no event printed it"
                                           : absl::StrCat("came at ", event->time_ms(), " ms"))};
  }
  return {};
}

Finding JudgeRun(const Model& judge, const Case& entry, const Expectation& expectation,
                 const Sighting& sighting, const Events& events) {
  Finding finding = judge.Judge(entry, expectation, sighting);
  if (finding.status == CaseStatus::kPass) finding = JudgeTimes(entry, sighting.source, events);
  finding.observed = {sighting.order};
  return finding;
}

}  // namespace

Finding ServiceTestee::Test(const Case& entry, const Expectation& expectation) const {
  if (entry.unmodelled) return {CaseStatus::kSkip, "the table marks it as unmodelled"};
  Finding finding = TestEachCall(entry, expectation);
  if (MustAnswer(expectation)) {
    if (finding.status == CaseStatus::kSkip) finding.status = CaseStatus::kFail;
    return finding;
  }
  if (finding.status != CaseStatus::kFail) return finding;
  // A server that warns of being inexact, as for `await` on Node 8, is excused where ours warns
  // too.
  const absl::StatusOr<v1::RunResponse> own = judge_.Run(entry);
  const absl::StatusOr<v1::RunResponse> its = server_.Run(entry);
  if (!own.ok() || !its.ok() || !IsInexact(own->result()) || !IsInexact(its->result()))
    return finding;
  return {CaseStatus::kSkip, its->result().warnings(0)};
}

Finding ServiceTestee::TestEachCall(const Case& entry, const Expectation& expectation) const {
  Finding finding = TestRun(entry, expectation);
  if (finding.status != CaseStatus::kPass) return finding;
  for (const auto step :
       {&ServiceTestee::TestSchedulingRpcs,
        expectation.partial ? &ServiceTestee::TestCheck : &ServiceTestee::TestExplore}) {
    Finding next = (this->*step)(entry, expectation);
    if (next.status == CaseStatus::kSkip && !MustAnswer(expectation)) {
      absl::StrAppend(&finding.message, finding.message.empty() ? "untested: " : "; ",
                      next.message);
    } else if (next.status != CaseStatus::kPass) {
      if (next.observed.empty()) next.observed = finding.observed;
      return next;
    }
  }
  return finding;
}

Finding ServiceTestee::TestRun(const Case& entry, const Expectation& expectation) const {
  const absl::StatusOr<v1::RunResponse> run = server_.Run(entry);
  if (!run.ok()) return FindingOf(run.status(), "Run");
  const v1::RunResult& result = run->result();
  if (!EndedByItself(result)) {
    return {result.reason() == v1::END_REASON_UNSUPPORTED ? CaseStatus::kSkip : CaseStatus::kError,
            absl::StrCat("Run did not finish: ", result.message())};
  }
  Sighting sighting = SightingOf("Run", run->events(), result);
  // Two events can share a line.
  if (std::vector<std::string> lines = OutputLines(*run); lines != sighting.order.lines) {
    sighting.order.lines = std::move(lines);
    sighting.phases.clear();
  }
  return JudgeRun(judge_, entry, expectation, sighting, run->events());
}

Finding ServiceTestee::TestSchedulingRpcs(const Case& entry, const Expectation& expectation) const {
  const auto* program = std::get_if<v1::Program>(&entry.subject);
  if (program == nullptr) return {};
  const std::string source = "the scheduling RPCs";
  const absl::StatusOr<v1::AdvanceResponse> run =
      RunOnHostedLoop(server_.client(), server_.service_profile(), *program);
  if (!run.ok()) return FindingOf(run.status(), source);
  const v1::RunResult& result = run->stop().loop().result();
  if (!EndedByItself(result)) {
    return {CaseStatus::kError, absl::StrCat("Advance did not finish: ", run->stop().message())};
  }
  return JudgeRun(judge_, entry, expectation, SightingOf(source, run->events(), result),
                  run->events());
}

Finding ServiceTestee::TestExplore(const Case& entry, const Expectation& expectation) const {
  const absl::StatusOr<v1::ExploreResponse> search =
      server_.Explore(entry, expectation.orders.size() + 1);
  if (!search.ok()) return FindingOf(search.status(), "Explore");
  std::vector<Order> missing = expectation.orders;
  for (const v1::Order& found : search->orders()) {
    const Sighting sighting{.source = "Explore", .order = Order::From(found)};
    Finding finding = judge_.Judge(entry, expectation, sighting);
    if (finding.status != CaseStatus::kPass) {
      absl::StrAppend(&finding.details, "Explore finds this order ", DescribeCondition(found),
                      "\n");
      return finding;
    }
    std::erase(missing, sighting.order);
  }
  if (!search->result().complete()) {
    return {CaseStatus::kError,
            absl::StrCat("Explore is incomplete (", absl::StrJoin(search->result().causes(), "; "),
                         "); a case whose orders cannot all be listed needs `partial: true`")};
  }
  if (missing.empty()) return {};
  return {CaseStatus::kFail, "Explore does not list " + Summarize(missing.front())};
}

Finding ServiceTestee::TestCheck(const Case& entry, const Expectation& expectation) const {
  Finding finding;
  for (const Order& order : expectation.orders) {
    const absl::StatusOr<v1::CheckResponse> check = server_.Check(entry, order);
    if (!check.ok()) return FindingOf(check.status(), "Check");
    if (check->verdict() == v1::VERDICT_POSSIBLE) continue;
    const bool denied = check->verdict() == v1::VERDICT_IMPOSSIBLE;
    finding = {denied ? CaseStatus::kFail : CaseStatus::kSkip,
               absl::StrCat("Check calls ", Summarize(order), " ", NameOf(check->verdict()), ": ",
                            check->reason())};
    if (denied) break;
  }
  return finding;
}

}  // namespace tickwise::conformance
