#include "cli/conform_output.h"

#include <iostream>
#include <utility>

#include "base/file.h"
#include "base/output_file.h"
#include "base/status_macros.h"
#include "cli/interruption.h"
#include "conformance/reports/json_reader.h"
#include "conformance/reports/reports.h"
#include "conformance/runner/baseline.h"
#include "conformance/runner/runner.h"

namespace tickwise::cli {

absl::StatusOr<ConformOutput> ConformOutput::Create(const ConformFlags& flags,
                                                    const std::set<std::string>& names) {
  ConformOutput output(flags);
  if (!flags.known_failing.empty()) {
    ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(flags.known_failing));
    ASSIGN_OR_RETURN(
        output.known_failing_,
        conformance::KnownFailing::Parse(text, base::DisplayName(flags.known_failing), names));
    if (flags.merge) output.known_failing_.IgnoreEntriesForOtherCases();
  }
  if (!flags.baseline.empty()) {
    ASSIGN_OR_RETURN(output.baseline_, conformance::ReadJsonReport(flags.baseline));
  }
  return output;
}

absl::Status ConformOutput::CheckThePaths() const {
  for (const std::string& path : {flags_.junit, flags_.tap, flags_.markdown, flags_.html}) {
    if (path.empty() || path == "-") continue;
    RETURN_IF_ERROR(base::OutputFile(path).status());
  }
  return absl::OkStatus();
}

void ConformOutput::Judge(conformance::Report& report) const {
  if (flags_.require_all) conformance::FailCasesWithMissingNames(report);
  known_failing_.Apply(report);
  if (baseline_) {
    const absl::Status compared = conformance::CompareWithBaseline(*baseline_, report);
    if (!compared.ok()) report.problems.emplace_back(compared.message());
  }
  // One shard of several may well hold only skipped cases.
  const bool is_whole = flags_.merge || report.parts.front().shards == 1;
  if (is_whole && report.problems.empty()) {
    if (auto why = conformance::WhyNothingWasJudged(report)) report.problems.push_back(*why);
  }
}

absl::StatusOr<int> ConformOutput::Publish(conformance::Report report) const {
  Judge(report);
  bool printed = false;
  absl::Status status;
  const auto publish = [&](const std::string& path, const auto& format) {
    if (path == "-") {
      std::cout << format(report);
      printed = true;
    } else if (!path.empty()) {
      status.Update(base::WriteFile(path, format(report)));
    }
  };
  publish(flags_.junit, conformance::FormatJunit);
  publish(flags_.tap, conformance::FormatTap);
  publish(flags_.markdown, conformance::FormatMarkdown);
  publish(flags_.html, conformance::FormatHtml);
  publish(flags_.json ? "-" : "", conformance::FormatJson);
  // Half a run would replace a whole list with half of one.
  if (!Interrupted()) {
    publish(flags_.write_known_failing,
            [&](const conformance::Report& judged) { return known_failing_.Updated(judged); });
  }
  if (!printed) std::cout << conformance::FormatText(report, flags_.verbose);
  RETURN_IF_ERROR(status);
  return report.Passed() ? kExitSuccess : kExitNegative;
}

}  // namespace tickwise::cli
