#include <algorithm>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/presentation.h"
#include "cli/sampled_presentation.h"
#include "cli/search_command.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

// An editor can add blanks that nobody sees. They count, because a script can print them too.
void HintAtBlanks(const std::vector<std::string>& lines, const v1::CheckResponse& judgement) {
  if (judgement.matched_lines() >= lines.size()) return;
  const std::string_view bare = absl::StripAsciiWhitespace(lines[judgement.matched_lines()]);
  const bool only_blanks_differ = std::ranges::any_of(
      judgement.possible_next_lines(),
      [bare](const std::string& next) { return absl::StripAsciiWhitespace(next) == bare; });
  if (!bare.empty() && !only_blanks_differ) return;
  std::cerr << "tickwise: line " << judgement.matched_lines() + 1 << " of the output "
            << (bare.empty() ? "is blank" : "differs only in the spaces around it")
            << "; if an editor did that, correct the file\n";
}

class CheckCommand final : public SearchCommand {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "check",
        .summary = "Judge whether a script can print an output that you saw",
        .parameters = WithSearchParameters({
            {.usage = "--observed OUTPUT",
             .help = "A file with all of the standard output, or - for standard input",
             .target = &observed_path_,
             .required = true},
            {"--exit-code N", "Judge this exit code too", &exit_code_},
            ProfileParameter(),
            NodeParameter(),
        }),
        .notes = R"(Examples:
  tickwise check app.js --observed failed-run.log
  bun app.js | tickwise check app.js --observed -
  tickwise check server.js --observed failed-run.log --node node

Exits with 0 for possible, 1 for impossible and 3 for unknown.)",
    };
  }

 private:
  absl::StatusOr<int> AskModel(const files::SubjectMessage& subject,
                               const Client& client) override {
    ASSIGN_OR_RETURN(const std::string bytes, ReadObserved());
    ASSIGN_OR_RETURN(v1::CheckResponse judgement, JudgeFile(subject, client, bytes));
    if (!nodes().empty()) RETURN_IF_ERROR(Confirm(subject, client, judgement));

    std::cout << (json() ? base::ToJson(JudgementJson(judgement).Add("method", "model")) + "\n"
                         : Describe(judgement));
    PrintWarnings(judgement.warnings());
    if (judgement.verdict() == v1::VERDICT_POSSIBLE) return kExitSuccess;
    if (judgement.verdict() != v1::VERDICT_IMPOSSIBLE) {
      SuggestNode();
      return kExitIncomplete;
    }
    HintAtBlanks(base::SplitLines(base::CleanText(bytes, "").value_or(bytes)), judgement);
    return kExitNegative;
  }

  absl::StatusOr<int> AskNodes(const std::string& why) override {
    const RealNode& node = nodes()[0];
    ASSIGN_OR_RETURN(const std::string bytes, ReadObserved());
    sample::Sought sought = {.lines = base::SplitLines(base::WithPlainLineEnds(bytes))};
    if (exit_code_) sought.exit_code = static_cast<int>(*exit_code_);
    ASSIGN_OR_RETURN(const sample::Sample sample, node.TakeSample(sought));

    const v1::CheckResponse judgement = AsJudgement(sample, sought);
    const bool possible = judgement.verdict() == v1::VERDICT_POSSIBLE;
    if (!possible) {
      RETURN_IF_ERROR(base::CleanText(bytes, base::DisplayName(observed_path_)).status());
    }
    if (json()) {
      base::JsonObject result = JudgementJson(judgement);
      std::cout << base::ToJson(AddJudgementFields(sample, node, why, result)) << "\n";
    } else {
      std::cout << DescribeSampledJudgement(judgement, sample, node) << DescribeWhySampled(why);
    }
    return possible ? kExitSuccess : kExitIncomplete;
  }

  // Standard input can be read only once.
  absl::StatusOr<std::string> ReadObserved() {
    if (path() == base::kStandardInput && observed_path_ == base::kStandardInput) {
      return absl::InvalidArgumentError("FILE and --observed cannot both be standard input");
    }
    if (exit_code_ > 255) return absl::InvalidArgumentError("--exit-code takes 0 to 255");
    if (!observed_) {
      ASSIGN_OR_RETURN(observed_, base::ReadFile(observed_path_));
    }
    return *observed_;
  }

  // Holds the model's verdict against the real Node.
  absl::Status Confirm(const files::SubjectMessage& subject, const Client& client,
                       v1::CheckResponse& judgement) const {
    const RealNode& node = nodes()[0];
    if (judgement.verdict() == v1::VERDICT_UNKNOWN) return LeaveToNodes(judgement.reason());
    if (judgement.verdict() == v1::VERDICT_POSSIBLE) {
      ASSIGN_OR_RETURN(const std::string doubt, node.WhyNotPrinted(judgement.order(), profile()));
      return doubt.empty() ? absl::OkStatus() : LeaveToNodes(doubt);
    }
    v1::ExploreRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile());
    *request.mutable_limits() = search_limits();
    request.mutable_limits()->set_max_paths(1);
    ASSIGN_OR_RETURN(const v1::ExploreResponse plain, client.Explore(request));
    std::string doubt = "the model has no plain order to try on " + node.name();
    if (!plain.orders().empty()) {
      ASSIGN_OR_RETURN(doubt, node.WhyNotPrinted(plain.orders(0), profile()));
    }
    if (doubt.empty()) return absl::OkStatus();
    judgement.set_verdict(v1::VERDICT_UNKNOWN);
    judgement.set_reason("the model finds this impossible, but " + doubt);
    return absl::OkStatus();
  }

  // A CR, a byte-order mark or a byte that is not UTF-8 usually comes from how the file was saved,
  // but the script may have printed it. The output is impossible only if it is so every way.
  absl::StatusOr<v1::CheckResponse> JudgeFile(const files::SubjectMessage& subject,
                                              const Client& client,
                                              const std::string& bytes) const {
    const absl::StatusOr<std::string> text =
        base::CleanText(bytes, base::DisplayName(observed_path_));
    absl::StatusOr<v1::CheckResponse> best =
        text.ok() ? Judge(subject, client, *text) : text.status();
    if (text.ok() && (!best.ok() || best->verdict() == v1::VERDICT_POSSIBLE)) return best;

    const std::string with_lone_crs =
        absl::StrReplaceAll(base::WithoutByteOrderMark(bytes), {{"\r\n", "\n"}});
    for (const std::string& output : std::set{with_lone_crs, bytes}) {
      if (text.ok() && output == *text) continue;
      absl::StatusOr<v1::CheckResponse> other = Judge(subject, client, output);
      if (!other.ok() || other->verdict() == v1::VERDICT_POSSIBLE) return other;
      if (best.ok() && best->verdict() == v1::VERDICT_IMPOSSIBLE &&
          other->verdict() == v1::VERDICT_UNKNOWN) {
        best = other;
      }
    }
    return best;
  }

  absl::StatusOr<v1::CheckResponse> Judge(const files::SubjectMessage& subject,
                                          const Client& client, const std::string& output) const {
    v1::CheckRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile());
    *request.mutable_limits() = search_limits();
    v1::Observation& observed = *request.mutable_observed();
    for (const std::string& line : base::SplitLines(output)) observed.add_raw_lines(line);
    if (exit_code_) observed.set_exit_code(static_cast<int>(*exit_code_));
    ShowStatus("Searching for a timing that prints it");
    absl::StatusOr<v1::CheckResponse> judgement = client.Check(request);
    ShowStatus("");
    return judgement;
  }

  std::string Describe(const v1::CheckResponse& judgement) const {
    const std::string verdict = absl::StrCat(NameOf(judgement.verdict()), " on ", profile());
    if (judgement.verdict() != v1::VERDICT_POSSIBLE) {
      const bool confirmed = judgement.verdict() == v1::VERDICT_IMPOSSIBLE && !nodes().empty();
      return absl::StrCat(
          verdict, ": ", base::Printable(judgement.reason()), "\n",
          confirmed ? nodes()[0].name() + " prints the model's plain order.\n" : "");
    }
    return absl::StrCat(verdict, ", ", DescribeCondition(judgement.order()),
                        "\n  witness: ", judgement.order().witness(), "\n");
  }

  base::JsonObject JudgementJson(const v1::CheckResponse& judgement) const {
    return base::JsonObject()
        .Add("verdict", NameOf(judgement.verdict()))
        .Add("reason", judgement.reason())
        .Add("stallMs", judgement.order().stall_ms())
        .Add("stallIsLeast", judgement.order().stall_is_least())
        .Add("witness", judgement.order().witness())
        .Add("matchedLines", judgement.matched_lines())
        .Add("possibleNextLines", judgement.possible_next_lines())
        .Add("possibleExitCodes", judgement.possible_exit_codes())
        .Add("warnings", judgement.warnings())
        .Add("paths", judgement.paths())
        .Add("profile", profile());
  }

  std::string observed_path_;
  std::optional<std::string> observed_;
  std::optional<uint64_t> exit_code_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace tickwise::cli
