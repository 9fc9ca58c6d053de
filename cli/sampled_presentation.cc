#include "cli/sampled_presentation.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "cli/hunt/wording.h"
#include "cli/presentation.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

using Match = sample::Order::Match;
using End = sample::Sample::End;

std::string ReasonOf(const sample::Order& order) {
  return absl::StrCat(
      order.delays.empty() ? "with no stall" : "if ", absl::StrJoin(order.conditions, " and "),
      order.confirmed ? "" : " (unconfirmed: the same delays may give another order)");
}

v1::Order AsOrder(const sample::Order& order) {
  v1::Order message;
  for (const std::string& line : order.output.lines) message.add_lines(base::ToUtf8(line));
  message.set_exit_code(order.output.exit_code);
  message.set_stall_ms(hunt::TotalMs(order.delays));
  message.set_stall_is_least(order.delays.empty());
  message.set_reason(base::ToUtf8(ReasonOf(order)));
  if (!order.output.error.empty()) {
    message.mutable_error()->set_message(absl::StrCat(order.output.hangs ? "it never ends: " : "",
                                                      base::ToUtf8(order.output.error)));
  }
  return message;
}

std::string CommandFor(const sample::Order& order, const RealNode& node) {
  return ExecCommandLine(order.token, node.Command());
}

std::string FormatUnder(std::string_view heading, const sample::Order& order,
                        const RealNode& node) {
  const v1::Order message = AsOrder(order);
  return absl::StrCat(heading, ", ", DescribeCondition(message), ":\n", FormatOrder(message), "  ",
                      CommandFor(order, node), "\n\n");
}

// A clause, or nothing.
std::string WhyStopped(End end) {
  switch (end) {
    case End::kRunLimit:
      return "sampling stopped at --max-paths";
    case End::kOrderLimit:
      return "sampling stopped at --max-orders";
    case End::kTimeLimit:
      return "sampling stopped at its time limit, which --timeout raises";
    case End::kInterrupted:
      return "sampling was interrupted";
    case End::kDone:
      break;
  }
  return "";
}

const sample::Order* FindMatch(const sample::Sample& sample, Match match) {
  const auto found = std::ranges::find(sample.orders, match, &sample::Order::match);
  return found == sample.orders.end() ? nullptr : &*found;
}

// As the model does: how much of the output some run printed, and what such runs did next.
void AddNearestRuns(const sample::Sample& sample, const sample::Sought& sought,
                    v1::CheckResponse& judgement) {
  const auto matched_by = [&sought](const sample::Order& order) {
    return static_cast<size_t>(std::ranges::mismatch(sought.lines, order.output.lines).in1 -
                               sought.lines.begin());
  };
  size_t matched = 0;
  for (const sample::Order& order : sample.orders) matched = std::max(matched, matched_by(order));
  std::set<std::string> next_lines;
  std::set<int> exit_codes;
  for (const sample::Order& order : sample.orders) {
    if (matched_by(order) < matched) continue;
    if (matched == order.output.lines.size()) {
      exit_codes.insert(order.output.exit_code);
    } else {
      next_lines.insert(base::ToUtf8(order.output.lines[matched]));
    }
  }
  judgement.set_matched_lines(matched);
  judgement.mutable_possible_next_lines()->Assign(next_lines.begin(), next_lines.end());
  judgement.mutable_possible_exit_codes()->Assign(exit_codes.begin(), exit_codes.end());
}

}  // namespace

v1::Exploration AsExploration(const sample::Sample& sample, const std::string& why) {
  v1::Exploration exploration;
  exploration.add_causes("the orders were sampled");
  if (!why.empty()) exploration.add_causes(base::ToUtf8(why));
  if (sample.end != End::kDone) exploration.add_causes(WhyStopped(sample.end));
  exploration.set_paths(sample.runs);
  return exploration;
}

v1::CheckResponse AsJudgement(const sample::Sample& sample, const sample::Sought& sought) {
  v1::CheckResponse judgement;
  judgement.set_paths(sample.runs);
  if (const sample::Order* order = FindMatch(sample, Match::kExactly)) {
    judgement.set_verdict(v1::VERDICT_POSSIBLE);
    *judgement.mutable_order() = AsOrder(*order);
    judgement.set_reason(judgement.order().reason());
    judgement.set_matched_lines(sought.lines.size());
    return judgement;
  }
  judgement.set_verdict(v1::VERDICT_UNKNOWN);
  AddNearestRuns(sample, sought, judgement);
  if (const sample::Order* order = FindMatch(sample, Match::kButForVaryingNumbers)) {
    judgement.set_reason(absl::StrCat("order ", order - sample.orders.data() + 1,
                                      " is the same but for numbers that vary from run to run"));
  } else {
    judgement.set_reason("no run printed this, but a sample proves nothing impossible");
  }
  return judgement;
}

std::string ListSampledOrders(const std::vector<sample::Order>& orders, const RealNode& node) {
  std::string text;
  for (size_t i = 0; i < orders.size(); ++i) {
    text += FormatUnder(absl::StrCat("Order ", i + 1), orders[i], node);
  }
  return text;
}

std::string SummarizeSample(const sample::Sample& sample, const RealNode& node) {
  std::string text = absl::StrCat(base::Count(sample.orders.size(), "order"), " sampled on ",
                                  node.name(), " in ", base::Count(sample.runs, "run"));
  if (sample.points_tried > 0) {
    absl::StrAppend(&text, ", which tried ", sample.points_tried, " of ",
                    base::Count(sample.points, "point"), " with up to ", sample.longest_delay_ms,
                    " ms");
  }
  if (sample.end != End::kDone) absl::StrAppend(&text, "; ", WhyStopped(sample.end));
  absl::StrAppend(&text, ". Others may be possible.\n");
  for (const std::string& note : sample.notes) absl::StrAppend(&text, PlainText(note), "\n");
  return text;
}

std::string DescribeWhySampled(const std::string& why) {
  return why.empty() ? "" : absl::StrCat("The model could not answer: ", PlainText(why), "\n");
}

std::string DescribeSampledJudgement(const v1::CheckResponse& judgement,
                                     const sample::Sample& sample, const RealNode& node) {
  const std::string verdict =
      absl::StrCat(NameOf(judgement.verdict()), " on ", node.name(), " (sampled)");
  if (const sample::Order* order = FindMatch(sample, Match::kExactly)) {
    return absl::StrCat(verdict, ", ", DescribeCondition(judgement.order()), "\n  ",
                        CommandFor(*order, node), "\n");
  }
  return absl::StrCat(verdict, ": ", judgement.reason(), "\n\n",
                      ListSampledOrders(sample.orders, node), SummarizeSample(sample, node));
}

std::string DescribeSampledDiff(const ComparedSamples& sides, const std::vector<RealNode>& nodes) {
  std::string text;
  for (size_t i = 0; i < sides.size(); ++i) {
    for (const sample::Order& order : sides[i].only) {
      text += FormatUnder("Only on " + nodes[i].name(), order, nodes[i]);
    }
    for (const sample::Order& order : sides[i].undecided) {
      text +=
          FormatUnder("Seen only on " + nodes[i].name() + ", perhaps by chance", order, nodes[i]);
    }
  }
  const std::string both = absl::StrCat(nodes[0].name(), " and ", nodes[1].name());
  if (sample::Differ(sides)) {
    absl::StrAppend(&text, both, " differ: ", base::Count(sides[0].only.size(), "order"),
                    " only on ", nodes[0].name(), ", ", sides[1].only.size(), " only on ",
                    nodes[1].name(), ". The difference was sampled: the other Node did not print ",
                    "such an order, even with the same delays.\n");
  } else {
    const bool same = sides[0].undecided.empty() && sides[1].undecided.empty();
    absl::StrAppend(&text, "Whether ", both, " differ is unknown",
                    same ? ": the samples show no difference.\n" : ".\n");
  }
  return absl::StrCat(text, SummarizeSample(sides[0].sample, nodes[0]),
                      SummarizeSample(sides[1].sample, nodes[1]));
}

std::vector<base::JsonObject> SampledOrdersJson(const std::vector<sample::Order>& orders,
                                                const RealNode& node) {
  std::vector<base::JsonObject> list;
  for (const sample::Order& order : orders) {
    list.push_back(OrderJson(AsOrder(order))
                       .Add("token", order.token)
                       .Add("command", CommandFor(order, node))
                       .Add("confirmed", order.confirmed)
                       .Add("hangs", order.output.hangs));
  }
  return list;
}

base::JsonObject& AddSampleFields(const sample::Sample& sample, const RealNode& node,
                                  base::JsonObject& json) {
  return json.Add("method", "sampled")
      .Add("nodeVersion", node.info().node_version)
      .Add("points", sample.points)
      .Add("pointsTried", sample.points_tried)
      .Add("longestDelayMs", sample.longest_delay_ms)
      .Add("notes", sample.notes);
}

base::JsonObject& AddJudgementFields(const sample::Sample& sample, const RealNode& node,
                                     const std::string& why, base::JsonObject& json) {
  const sample::Order* order = FindMatch(sample, Match::kExactly);
  return AddSampleFields(sample, node, json)
      .Add("token", order == nullptr ? "" : order->token)
      .Add("command", order == nullptr ? "" : CommandFor(*order, node))
      .Add("causes", AsExploration(sample, why).causes())
      .Add("orders", SampledOrdersJson(sample.orders, node));
}

}  // namespace tickwise::cli
