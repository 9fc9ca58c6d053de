#include <algorithm>
#include <array>
#include <iostream>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/presentation.h"
#include "cli/sampled_presentation.h"
#include "cli/search_command.h"
#include "clients/cpp/describe.h"
#include "runtimes/hunt/command/command_runner.h"
#include "runtimes/sample/comparison.h"

namespace tickwise::cli {
namespace {

struct Side {
  std::string profile;
  v1::ExploreResponse search;
  // Orders that the other profile cannot print.
  std::vector<v1::Order> only;
  // Orders for which that is not known.
  std::vector<v1::Order> undecided;
};

std::pair<int, std::vector<std::string>> OutcomeOf(const v1::Order& order) {
  return {order.exit_code(), {order.lines().begin(), order.lines().end()}};
}

std::vector<base::JsonObject> OrdersJson(const std::vector<v1::Order>& orders) {
  std::vector<base::JsonObject> list(orders.size());
  std::ranges::transform(orders, list.begin(), OrderJson);
  return list;
}

base::JsonObject SearchJson(const std::string& name, const v1::Exploration& result) {
  return base::JsonObject()
      .Add("name", name)
      .Add("complete", result.complete())
      .Add("completeBelowMs", result.complete_below_ms())
      .Add("causes", result.causes())
      .Add("assumptions", result.assumptions())
      .Add("warnings", result.warnings());
}

base::JsonObject DiffJson(bool differs, bool complete, const std::vector<base::JsonObject>& sides) {
  const char* verdict = complete ? "same" : "unknown";
  return base::JsonObject()
      .Add("verdict", std::string(differs ? "differs" : verdict))
      .Add("complete", complete)
      .Add("profiles", sides);
}

class DiffCommand final : public SearchCommand {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "diff",
        .summary = "Show the orders that only one of two profiles or Nodes has",
        .parameters = WithSearchParameters({
            {"--profiles A,B",
             "The two profiles; see 'tickwise profiles' (default: those of --node)", &profiles_},
            NodePairParameter(),
        }),
        .notes = R"(Examples:
  tickwise diff examples/upgrade.js --profiles node10,node24
  tickwise diff server.js --node /opt/node20/bin/node,/opt/node24/bin/node

Exits with 0 if both have the same orders, 1 if they differ, and 3 if that is not known.)",
    };
  }

 private:
  absl::StatusOr<int> AskModel(const files::SubjectMessage& subject,
                               const Client& client) override {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ProfileNames());
    for (size_t i = 0; i < sides_.size(); ++i) {
      v1::ExploreRequest request;
      files::SetSubject(subject, request);
      request.set_profile(names[i]);
      *request.mutable_limits() = search_limits();
      ASSIGN_OR_RETURN(v1::ExploreResponse search, client.Explore(request));
      PrintWarnings(search.result().warnings());
      sides_[i].profile = names[i];
      sides_[i].search = std::move(search);
    }
    absl::Status status = FindOwnOrders(subject, client, sides_[0], sides_[1]);
    if (status.ok()) status = FindOwnOrders(subject, client, sides_[1], sides_[0]);
    RETURN_IF_ERROR(status);

    if (!nodes().empty()) RETURN_IF_ERROR(Confirm());

    std::cout << (json() ? base::ToJson(ModelJson()) : Describe()) << "\n";
    if (differs()) return kExitNegative;
    if (complete()) return kExitSuccess;
    SuggestNode();
    return kExitIncomplete;
  }

  absl::StatusOr<int> AskNodes(const std::string& why) override {
    hunt::CommandRunner first_runner(nodes()[0].Command());
    hunt::CommandRunner second_runner(nodes()[1].Command());
    sample::Sampler first(first_runner, nodes()[0].Options());
    sample::Sampler second(second_runner, nodes()[1].Options());
    absl::Status status = first.Search();
    if (status.ok()) status = second.Search();
    ShowStatus("");
    RETURN_IF_ERROR(status);
    ASSIGN_OR_RETURN(const auto sides, sample::Compare(first, second));

    std::cout << (json() ? base::ToJson(SampledJson(sides, why)) + "\n"
                         : DescribeSampledDiff(sides, nodes()) + DescribeWhySampled(why));
    return sample::Differ(sides) ? kExitNegative : kExitIncomplete;
  }

  absl::StatusOr<std::vector<std::string>> ProfileNames() const {
    if (profiles_) return SplitProfilePair(*profiles_);
    if (nodes().empty()) return absl::InvalidArgumentError("--profiles or --node is required");
    std::vector<std::string> names;
    for (const RealNode& node : nodes()) {
      ASSIGN_OR_RETURN(names.emplace_back(), ProfileOf(node));
    }
    if (names[0] == names[1]) return LeaveToNodes("both Nodes have the profile " + names[0]);
    return names;
  }

  // The model's answer stands only if it rests on no gap, and each Node prints its first order.
  absl::Status Confirm() const {
    for (size_t i = 0; i < sides_.size(); ++i) {
      const v1::ExploreResponse& search = sides_[i].search;
      const bool undecided = !differs() && !search.result().complete();
      if (search.orders().empty() || undecided || MetGap(search.result())) {
        return LeaveToNodes(absl::StrJoin(search.result().causes(), "; "));
      }
      ASSIGN_OR_RETURN(const std::string doubt,
                       nodes()[i].WhyNotPrinted(search.orders(0), sides_[i].profile));
      if (!doubt.empty()) return LeaveToNodes(doubt);
    }
    return absl::OkStatus();
  }

  absl::Status FindOwnOrders(const files::SubjectMessage& subject, const Client& client, Side& side,
                             const Side& other) const {
    std::set<std::pair<int, std::vector<std::string>>> others;
    for (const v1::Order& order : other.search.orders()) others.insert(OutcomeOf(order));
    const v1::Exploration& coverage = other.search.result();
    const absl::Time deadline = absl::Now() + absl::Milliseconds(time_limit_ms());

    for (const v1::Order& order : side.search.orders()) {
      if (others.contains(OutcomeOf(order))) continue;
      // Absence from a list proves nothing unless the list is whole.
      absl::StatusOr<v1::Verdict> verdict = v1::VERDICT_IMPOSSIBLE;
      if (!coverage.complete()) verdict = Judge(subject, client, other.profile, order, deadline);
      RETURN_IF_ERROR(verdict.status());
      if (*verdict == v1::VERDICT_IMPOSSIBLE) side.only.push_back(order);
      if (*verdict == v1::VERDICT_UNKNOWN) side.undecided.push_back(order);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Verdict> Judge(const files::SubjectMessage& subject, const Client& client,
                                    const std::string& profile, const v1::Order& order,
                                    absl::Time deadline) const {
    const double left_ms = absl::ToDoubleMilliseconds(deadline - absl::Now());
    if (left_ms < 1) return v1::VERDICT_UNKNOWN;
    v1::CheckRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile);
    *request.mutable_limits() = search_limits();
    request.mutable_limits()->set_time_limit_ms(left_ms);
    *request.mutable_observed()->mutable_lines() = order.lines();
    request.mutable_observed()->set_exit_code(order.exit_code());
    ASSIGN_OR_RETURN(const v1::CheckResponse judgement, client.Check(request));
    return judgement.verdict();
  }

  bool differs() const { return !sides_[0].only.empty() || !sides_[1].only.empty(); }
  bool complete() const {
    return sides_[0].search.result().complete() && sides_[1].search.result().complete();
  }

  std::string Describe() const {
    std::string text;
    for (const Side& side : sides_) {
      for (const v1::Order& order : side.only) {
        absl::StrAppend(&text, "Only on ", side.profile, ", ", DescribeCondition(order), ":\n",
                        FormatOrder(order), "\n");
      }
    }
    absl::StrAppend(&text, Conclusion());
    for (const Side& side : sides_) {
      const v1::Exploration& result = side.search.result();
      if (!result.complete()) {
        absl::StrAppend(&text, "\nThe search on ", side.profile, " is ",
                        DescribeIncomplete(result));
      }
      for (const std::string& assumption : result.assumptions()) {
        absl::StrAppend(&text, "\nOn ", side.profile, " this assumes that ", assumption, ".");
      }
    }
    return text;
  }

  std::string Conclusion() const {
    const auto& [a, b] = sides_;
    const v1::SearchLimits limits = search_limits();
    const std::string bound = limits.has_max_stall_ms()
                                  ? absl::StrCat(" within ", limits.max_stall_ms(), " ms of stall")
                                  : "";
    const std::string both = absl::StrCat(a.profile, " and ", b.profile);
    if (differs()) {
      return absl::StrCat(both, " differ", bound, ": ", base::Count(a.only.size(), "order"),
                          " only on ", a.profile, ", ", b.only.size(), " only on ", b.profile, ".");
    }
    if (!complete()) return absl::StrCat("Whether ", both, " differ is unknown.");
    const int orders = a.search.orders_size();
    return absl::StrCat(both, " have the same ",
                        orders == 1 ? "order" : base::Count(orders, "order"), bound, ".");
  }

  base::JsonObject ModelJson() const {
    std::vector<base::JsonObject> profiles;
    for (const Side& side : sides_) {
      profiles.push_back(SearchJson(side.profile, side.search.result())
                             .Add("orderCount", side.search.orders_size())
                             .Add("only", OrdersJson(side.only))
                             .Add("undecided", OrdersJson(side.undecided)));
    }
    return DiffJson(differs(), complete(), profiles).Add("method", "model");
  }

  base::JsonObject SampledJson(const ComparedSamples& sides, const std::string& why) const {
    std::vector<base::JsonObject> profiles;
    for (size_t i = 0; i < sides.size(); ++i) {
      const RealNode& node = nodes()[i];
      base::JsonObject side = SearchJson(node.name(), AsExploration(sides[i].sample, why));
      side.Add("orderCount", sides[i].sample.orders.size())
          .Add("only", SampledOrdersJson(sides[i].only, node))
          .Add("undecided", SampledOrdersJson(sides[i].undecided, node));
      profiles.push_back(AddSampleFields(sides[i].sample, node, side));
    }
    return DiffJson(sample::Differ(sides), /*complete=*/false, profiles).Add("method", "sampled");
  }

  std::optional<std::string> profiles_;
  std::array<Side, 2> sides_;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace tickwise::cli
