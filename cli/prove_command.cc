#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/presentation.h"
#include "cli/proof_reports.h"
#include "cli/real_node.h"
#include "cli/subject_command.h"
#include "cli/timeline_data.h"
#include "cli/timeline_runs.h"

namespace tickwise::cli {
namespace {

class ProveCommand final : public SubjectCommand {
 public:
  CommandSyntax Syntax() override {
    std::vector<Parameter> parameters = WithSearchParameters({
        ProfileParameter(),
        {"--junit FILE", "Also write the verdicts as JUnit XML", &junit_},
        {"--html FILE", "Also write a page that steps through each failure", &html_},
        {"--mocha-timeout MS", "Mocha's --timeout; 0 for none (default: 2000)", &mocha_timeout_ms_},
    });
    std::erase_if(parameters, [](const Parameter& each) {
      return each.usage.starts_with("--max-orders") || each.usage.starts_with("--click");
    });
    return {
        .name = "prove",
        .summary = "Judge whether any timing makes a script fail, or each test of a file",
        .parameters = parameters,
        .notes =
            R"(FILE is a script, or a test file for node:test or Mocha. A script fails if it throws or
exits with a code other than 0. Output is not judged.

Examples:
  tickwise prove examples/job.test.js
  tickwise prove test/queue.js --max-stall 100 --junit proof.xml --html failure.html

Exits with 0 if no timing makes it fail, with 1 if one does, and with 3 if none was found but that
is no proof.)",
    };
  }

 private:
  absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) override {
    v1::ProveRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile());
    *request.mutable_limits() = search_limits();
    if (mocha_timeout_ms_) {
      // As Mocha reads it.
      const bool is_none = *mocha_timeout_ms_ >= uint64_t{std::numeric_limits<int32_t>::max()};
      request.set_mocha_timeout_ms(is_none ? 0 : *mocha_timeout_ms_);
    }
    if (junit_) RETURN_IF_ERROR(RefuseToOverwriteInput(*junit_, subject));
    if (html_) RETURN_IF_ERROR(RefuseToOverwriteInput(*html_, subject));
    ShowStatus("Searching for a timing that fails");
    absl::StatusOr<v1::ProveResponse> proof = client.Prove(request);
    ShowStatus("");
    if (absl::IsUnimplemented(proof.status())) proof = NoProof(proof.status());
    RETURN_IF_ERROR(proof.status());
    ASSIGN_OR_RETURN(const int exit_code, Report(*proof));
    if (html_) RETURN_IF_ERROR(DrawFailures(subject, client, request, *proof));
    return exit_code;
  }

  absl::Status DrawFailures(const files::SubjectMessage& subject, const Client& client,
                            const v1::ProveRequest& request, const v1::ProveResponse& proof) const {
    const std::string page = base::Printable(*html_);
    if (proof.verdict() != v1::PROOF_VERDICT_REFUTED) {
      std::cerr << "tickwise: no failure was found, so " << page << " was not written\n";
      return absl::OkStatus();
    }
    const v1::RunRequest usual =
        PageRunRequest(subject, profile(), max_callbacks(), time_limit_ms());
    std::vector<TimelineSide> sides(1);
    ASSIGN_OR_RETURN(sides[0], GatherFailures(client, usual, request, proof));
    const Timeline timeline{base::DisplayName(path()), subject, InputWords(), search_limits(),
                            sides};
    RETURN_IF_ERROR(timeline.WritePage(*html_));
    if (!json()) std::cout << "To step through a failure, open " << page << ".\n";
    return absl::OkStatus();
  }

  // That the model cannot run FILE is no fault of the input, only no proof.
  static v1::ProveResponse NoProof(const absl::Status& refusal) {
    v1::ProveResponse proof;
    proof.set_verdict(v1::PROOF_VERDICT_UNKNOWN);
    proof.mutable_search()->add_causes(refusal.message());
    v1::TestProof& whole = *proof.add_tests();
    whole.set_verdict(v1::PROOF_VERDICT_UNKNOWN);
    whole.set_reason(refusal.message());
    return proof;
  }

  absl::StatusOr<int> Report(const v1::ProveResponse& proof) const {
    const ProofReport report{proof, path(), profile()};
    std::cout << (json() ? report.Json() : report.Text());
    PrintWarnings(proof.search().warnings());
    if (junit_) RETURN_IF_ERROR(base::WriteFile(*junit_, report.Junit()));
    if (proof.verdict() == v1::PROOF_VERDICT_PROVED) return kExitSuccess;
    return proof.verdict() == v1::PROOF_VERDICT_REFUTED ? kExitNegative : kExitIncomplete;
  }

  std::optional<std::string> junit_;
  std::optional<std::string> html_;
  std::optional<uint64_t> mocha_timeout_ms_;
};

}  // namespace

std::unique_ptr<Command> MakeProveCommand() { return std::make_unique<ProveCommand>(); }

}  // namespace tickwise::cli
