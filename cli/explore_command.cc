#include <cstdint>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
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

class ExploreCommand final : public SearchCommand {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "explore",
        .summary = "List every order that a script can print, least stall first",
        .parameters = WithSearchParameters({ProfileParameter(), NodeParameter()}),
        .notes =
            R"(Stall is time that passes beyond what the code and its I/O take, as on a busy machine.

Examples:
  tickwise explore examples/race.js
  tickwise explore app.js --profile node18 --max-stall 5 --json
  tickwise explore server.js --node node

Exits with 0 if the list is complete, and with 3 if it is not. A sample never is.)",
    };
  }

 private:
  absl::StatusOr<int> AskModel(const files::SubjectMessage& subject,
                               const Client& client) override {
    v1::ExploreRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile());
    *request.mutable_limits() = search_limits();

    v1::Exploration result;
    // With --node, a sample may yet take their place.
    std::vector<v1::Order> held;
    absl::Status status = client.Explore(request, [&](const v1::ExploreResponse& part) {
      ShowStatus("");
      for (const v1::Order& order : part.orders()) {
        if (nodes().empty()) Report(order);
        if (!nodes().empty()) held.push_back(order);
      }
      if (part.has_progress()) ShowProgress(part.progress());
      result = part.result();
      return std::cout.flush().good();
    });
    ShowStatus("");
    RETURN_IF_ERROR(status);

    const bool met_gap = MetGap(result);
    if (!nodes().empty()) {
      if (met_gap || held.empty()) return LeaveToNodes(absl::StrJoin(result.causes(), "; "));
      ASSIGN_OR_RETURN(const std::string doubt, nodes()[0].WhyNotPrinted(held[0], profile()));
      if (!doubt.empty()) return LeaveToNodes(doubt);
    }
    for (const v1::Order& order : held) Report(order);
    std::cout << (json() ? base::ToJson(ResultJson(result).Add("method", "model"))
                         : Conclusion(result))
              << "\n";
    PrintWarnings(result.warnings());
    if (met_gap) SuggestNode();
    return result.complete() ? kExitSuccess : kExitIncomplete;
  }

  absl::StatusOr<int> AskNodes(const std::string& why) override {
    const RealNode& node = nodes()[0];
    ASSIGN_OR_RETURN(const sample::Sample sample, node.TakeSample());
    if (json()) {
      orders_ = SampledOrdersJson(sample.orders, node);
      base::JsonObject result = ResultJson(AsExploration(sample, why));
      std::cout << base::ToJson(AddSampleFields(sample, node, result)) << "\n";
    } else {
      std::cout << ListSampledOrders(sample.orders, node) << SummarizeSample(sample, node)
                << DescribeWhySampled(why);
    }
    return kExitIncomplete;
  }

  void Report(const v1::Order& order) {
    has_error_ = has_error_ || order.has_error();
    if (json()) {
      orders_.push_back(OrderJson(order));
    } else {
      std::cout << "Order " << ++printed_ << ", " << DescribeCondition(order) << ":\n"
                << FormatOrder(order) << "\n";
    }
  }

  static void ShowProgress(const v1::SearchProgress& progress) {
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
    } else if (result.orders() == 1 && has_error_) {
      text = absl::StrCat("It always ends with this error on ", profile(),
                          ": no other order is possible.");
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
  bool has_error_ = false;
  std::vector<base::JsonObject> orders_;
};

}  // namespace

std::unique_ptr<Command> MakeExploreCommand() { return std::make_unique<ExploreCommand>(); }

}  // namespace tickwise::cli
