#include <unistd.h>

#include <cstdint>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/presentation.h"
#include "cli/subject_command.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

// Replaces the line at the bottom of a terminal.
void ShowStatus(std::string_view text) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\x1b[K" << text;
}

class ExploreCommand final : public SubjectCommand {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "explore",
        .summary = "List every order that a script can print, least stall first",
        .parameters = WithSearchParameters({ProfileParameter()}),
        .notes =
            R"(Stall is time that passes beyond what the code and its I/O take, as on a busy machine.

Examples:
  tickwise explore examples/race.js
  tickwise explore app.js --profile node18 --max-stall 5 --json

Exits with 0 if the list is complete, and with 3 if it is not.)",
    };
  }

 private:
  absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) override {
    v1::ExploreRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile());
    *request.mutable_limits() = search_limits();

    v1::Exploration result;
    absl::Status status = client.Explore(request, [&](const v1::ExploreResponse& part) {
      Report(part);
      result = part.result();
      return std::cout.flush().good();
    });
    ShowStatus("");
    RETURN_IF_ERROR(status);

    std::cout << (json() ? base::ToJson(ResultJson(result)) : Conclusion(result)) << "\n";
    PrintWarnings(result.warnings());
    return result.complete() ? kExitSuccess : kExitIncomplete;
  }

  void Report(const v1::ExploreResponse& part) {
    ShowStatus("");
    for (const v1::Order& order : part.orders()) {
      if (json()) {
        orders_.push_back(OrderJson(order));
      } else {
        std::cout << "Order " << ++printed_ << ", " << DescribeCondition(order) << ":\n"
                  << FormatOrder(order) << "\n";
      }
    }
    if (!part.has_progress()) return;
    const v1::SearchProgress& progress = part.progress();
    ShowStatus(absl::StrCat("Searching at ", progress.stall_ms(),
                            " ms of stall: ", base::Count(progress.orders(), "order"), " in ",
                            base::Count(progress.paths(), "path")));
  }

  std::string Conclusion(const v1::Exploration& result) const {
    const std::string found =
        absl::StrCat(base::Count(result.orders(), "order"), " on ", profile());
    std::string text;
    if (!result.complete()) {
      text = absl::StrCat(found, " so far. The search is ", DescribeIncomplete(result));
    } else if (!result.exhaustive()) {
      text = absl::StrCat(found, ". The list is complete up to ", search_limits().max_stall_ms(),
                          " ms of stall; more stall may allow others.");
    } else if (result.orders() == 1) {
      text = absl::StrCat("This order is guaranteed on ", profile(), ": no other is possible.");
    } else {
      text = absl::StrCat(found, ". The list is complete: no other is possible.");
    }
    for (const std::string& assumption : result.assumptions()) {
      absl::StrAppend(&text, "\nThis assumes that ", assumption, ".");
    }
    return text;
  }

  base::JsonObject ResultJson(const v1::Exploration& result) const {
    return base::JsonObject()
        .Add("complete", result.complete())
        .Add("exhaustive", result.exhaustive())
        .Add("completeBelowMs", result.complete_below_ms())
        .Add("causes", result.causes())
        .Add("assumptions", result.assumptions())
        .Add("warnings", result.warnings())
        .Add("paths", result.paths())
        .Add("profile", profile())
        .Add("orders", orders_);
  }

  uint64_t printed_ = 0;
  std::vector<base::JsonObject> orders_;
};

}  // namespace

std::unique_ptr<Command> MakeExploreCommand() { return std::make_unique<ExploreCommand>(); }

}  // namespace tickwise::cli
