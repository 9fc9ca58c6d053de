#include "runtimes/hunt/casebook.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "runtimes/hunt/token.h"

namespace tickwise::hunt {
namespace {

// A test whose failures cannot be repeated this often is left alone.
constexpr int kMostDeadEnds = 3;

Flake FlakeOf(Test test, const Cause& cause, const Survey& survey) {
  Flake flake = {.test = std::move(test),
                 .message = cause.result.message,
                 .delays = {},
                 .stall_ms = TotalMs(cause.delays),
                 .token = FormatToken(cause.delays),
                 .failed_again = cause.confirmations,
                 .tried_again = cause.confirmations,
                 .shrunk = cause.shrunk,
                 .hangs = cause.result.hangs};
  for (const auto& [id, ms] : cause.delays) flake.delays.push_back(Describe(survey.point(id), ms));
  return flake;
}

}  // namespace

const std::optional<Cause>& Casebook::Case::BestCause() const {
  return inquiry && inquiry->proven() ? inquiry->proven() : cause;
}

bool Casebook::Case::Wants(const Lead& lead) const {
  if (dead_ends >= kMostDeadEnds) return false;
  return !cause || (cause->result.timed_out && !lead.result.timed_out);
}

void Casebook::AddLead(Lead lead) {
  Case& of_test = cases_[lead.test];
  // A real failure is worth more than a time-out.
  if (lead.result.timed_out || lead.follows_failure) {
    of_test.leads.push_back(std::move(lead));
  } else {
    const auto first_lesser = std::ranges::find_if(of_test.leads, [](const Lead& other) {
      return other.result.timed_out || other.follows_failure;
    });
    of_test.leads.insert(first_lesser, std::move(lead));
  }
}

void Casebook::Advance(bool side_by_side) {
  for (auto& [test, of_test] : cases_) {
    if (of_test.inquiry) of_test.inquiry->Resume();
    while (of_test.inquiry ? of_test.inquiry->conclusion().has_value() : !of_test.leads.empty()) {
      if (of_test.inquiry) {
        Close(test, of_test, side_by_side);
        continue;
      }
      Lead lead = std::move(of_test.leads.front());
      of_test.leads.pop_front();
      if (of_test.Wants(lead))
        of_test.inquiry = std::make_unique<Inquiry>(std::move(lead), context_);
    }
    if (of_test.inquiry && of_test.inquiry->needs_whole_command()) files_depend_ = true;
  }
}

void Casebook::Close(const TestKey& test, Case& of_test, bool side_by_side) {
  const std::unique_ptr<Inquiry> inquiry = std::move(of_test.inquiry);
  switch (*inquiry->conclusion()) {
    case Inquiry::Conclusion::kConfirmed: {
      const Cause& cause = *(of_test.cause = inquiry->proven());
      // Less delay than a time-out takes may still show a real failure.
      exploration_.LimitTo(test, cause.result.timed_out ? TotalMs(cause.delays) - 1 : 0);
      break;
    }
    case Inquiry::Conclusion::kTooMuchStall:
      exploration_.LimitTo(test, context_.max_stall_ms);
      break;
    case Inquiry::Conclusion::kOutOfTime:
      of_test.unexplained = inquiry->lead().result;
      break;
    case Inquiry::Conclusion::kUnrepeatable:
      if (inquiry->needs_whole_command() && !inquiry->fails_unprovoked()) break;
      if (inquiry->lead().follows_failure && !inquiry->fails_unprovoked()) break;
      if (side_by_side && !inquiry->fails_unprovoked()) {
        disturbed_ = test;
        break;
      }
      of_test.unexplained = inquiry->lead().result;
      if (inquiry->fails_unprovoked()) of_test.dead_ends = kMostDeadEnds;
      if (++of_test.dead_ends >= kMostDeadEnds) exploration_.LimitTo(test, 0);
      break;
  }
}

std::vector<Trial*> Casebook::OpenTrials() {
  std::vector<Trial*> trials;
  for (auto& [test, of_test] : cases_) {
    if (!of_test.inquiry) continue;
    for (Trial& trial : of_test.inquiry->trials()) {
      if (!trial.answered) trials.push_back(&trial);
    }
  }
  return trials;
}

std::set<TestKey> Casebook::UnderInquiry() const {
  std::set<TestKey> tests;
  for (const auto& [test, of_test] : cases_) {
    if (of_test.inquiry) tests.insert(test);
  }
  return tests;
}

int Casebook::flaky() const {
  return static_cast<int>(std::ranges::count_if(cases_, [](const auto& entry) {
    const std::optional<Cause>& cause = entry.second.BestCause();
    return cause && !cause->result.timed_out;
  }));
}

std::set<TestKey> Casebook::Report(Findings& findings) const {
  std::set<TestKey> reported;
  for (const auto& [key, of_test] : cases_) {
    if (const std::optional<Cause>& cause = of_test.BestCause()) {
      (cause->result.timed_out ? findings.timed_out : findings.flaky)
          .push_back(FlakeOf(TestOf(key, cause->result, findings), *cause, context_.survey));
    } else if (of_test.inquiry || of_test.unexplained) {
      const TestResult& result =
          of_test.inquiry ? of_test.inquiry->lead().result : *of_test.unexplained;
      findings.unconfirmed.push_back({TestOf(key, result, findings), result.message});
    } else {
      continue;
    }
    reported.insert(key);
  }
  std::ranges::stable_sort(findings.flaky, {}, &Flake::stall_ms);
  std::ranges::stable_sort(findings.timed_out, {}, &Flake::stall_ms);
  return reported;
}

Test TestOf(const TestKey& key, const TestResult& result, const Findings& findings) {
  if (key.IsCommand()) return {.file = "", .name = absl::StrJoin(findings.command, " ")};
  return {.file = result.file.empty() ? key.file : result.file,
          .line = result.line,
          .name = key.name.empty() ? key.file : key.name};
}

}  // namespace tickwise::hunt
