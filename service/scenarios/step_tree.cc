#include "service/scenarios/step_tree.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "google/protobuf/text_format.h"
#include "service/convert/errors.h"
#include "service/convert/program_reader.h"

namespace tickwise::service {
namespace {

constexpr size_t kStepBatchBytes = 64 << 10;
constexpr size_t kMaxShownBytes = 200;

// An error's text often holds an address, and decides nothing here.
v1::Operation WithoutErrorText(v1::Operation operation) {
  if (operation.has_throw_()) operation.set_throw_("");
  return operation;
}

std::string Show(const Operations& operations, int index) {
  if (index >= operations.size()) return index == 0 ? "did nothing" : "did no more";
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  if (!printer.PrintToString(operations[index], &text)) return "did something else";
  return absl::StrCat("did `", base::ToUtf8(absl::StripAsciiWhitespace(text), kMaxShownBytes), "`");
}

absl::Status Compare(const v1::ScenarioStep& step, const Operations& before,
                     const Operations& now) {
  const auto text = [](const v1::Operation& operation) {
    return operation.has_throw_() ? WithoutErrorText(operation).SerializeAsString()
                                  : operation.SerializeAsString();
  };
  for (int index = 0; index < std::max(before.size(), now.size()); ++index) {
    const bool in_both = index < before.size() && index < now.size();
    if (in_both && text(before[index]) == text(now[index])) continue;
    return NotRepeated(step, Show(before, index), Show(now, index));
  }
  return absl::OkStatus();
}

absl::Status Compare(const StepTree::Node& node, const v1::CallbackResult& now) {
  const v1::CallbackResult& before = node.result;
  const auto ending = [](const v1::CallbackResult& result) {
    return result.has_error() ? "threw " + Quote(result.error()) : std::string("did not throw");
  };
  if (before.has_error() != now.has_error()) {
    return NotRepeated(node.step, ending(before), ending(now));
  }
  if (node.step.has_end()) return absl::OkStatus();
  RETURN_IF_ERROR(Compare(node.step, before.operations(), now.operations()));
  const v1::Callback none;
  for (int i = 0; i < std::max(before.callbacks_size(), now.callbacks_size()); ++i) {
    const v1::Callback& first = i < before.callbacks_size() ? before.callbacks(i) : none;
    const v1::Callback& second = i < now.callbacks_size() ? now.callbacks(i) : none;
    RETURN_IF_ERROR(Compare(node.step, first.operations(), second.operations()));
    if (first.label() == second.label()) continue;
    return NotRepeated(node.step, "defined " + Quote(first.label()),
                       "defined " + Quote(second.label()));
  }
  if (before.read_clock() == now.read_clock()) return absl::OkStatus();
  return before.read_clock() ? NotRepeated(node.step, "read the clock", "did not")
                             : NotRepeated(node.step, "did not read the clock", "did");
}

}  // namespace

absl::Status NotRepeated(const v1::ScenarioStep& step, std::string_view before,
                         std::string_view now) {
  const std::string who = step.has_start() ? "its main script"
                          : step.has_end()
                              ? "its end"
                              : "its callback " + Quote(step.invocation().client_callback());
  return absl::FailedPreconditionError(absl::StrCat(
      "the scenario does not repeat itself: after the same callbacks, ", who, " ", before,
      " in one run and ", now, " in another. Make all of its state anew in each run, and keep ",
      "random numbers and real clocks out of it"));
}

StepTree::StepTree(const engine::NodeProfile& profile, Exchange exchange)
    : profile_(profile), exchange_(std::move(exchange)), nodes_(1) {}

StepTree::Node& StepTree::Restart() { return *(client_at_ = &nodes_.front()); }

StepTree::Node* StepTree::Find(const Node& from, std::string_view key) {
  const auto found = from.next.find(key);
  return found == from.next.end() ? nullptr : found->second;
}

absl::StatusOr<StepTree::Node*> StepTree::Extend(Node& from, v1::ScenarioStep step) {
  Node& node = nodes_.emplace_back();
  node.parent = &from;
  node.step = std::move(step);
  RETURN_IF_ERROR(Take(node, /*is_new=*/true));
  return &node;
}

absl::Status StepTree::Repeat(Node& node) { return Take(node, /*is_new=*/false); }

absl::Status StepTree::Take(Node& last, bool is_new) {
  // If the client has gone another way, this reaches back to the start.
  std::vector<Node*> way;
  for (Node* node = &last; node != client_at_ && node->parent != nullptr; node = node->parent) {
    way.push_back(node);
  }
  std::ranges::reverse(way);

  for (size_t taken = 0; taken < way.size();) {
    Steps steps;
    for (size_t bytes = 0; taken + steps.size() < way.size() && bytes < kStepBatchBytes;) {
      const Node& node = *way[taken + steps.size()];
      *steps.Add() = node.step;
      bytes += node.step.ByteSizeLong() + node.result.ByteSizeLong();
    }
    const int count = steps.size();
    ASSIGN_OR_RETURN(StepResults results, exchange_(std::move(steps)));
    for (int i = 0; i < std::min(count, results.size()); ++i) {
      client_at_ = way[taken++];
      const bool adopts = is_new && client_at_ == &last;
      RETURN_IF_ERROR(adopts ? Adopt(std::move(results[i]), last)
                             : Compare(*client_at_, results[i]));
    }
    if (results.size() != count) {
      return InvalidField("results",
                          absl::StrCat("has ", results.size(), " for ", count, " steps"));
    }
  }
  return absl::OkStatus();
}

absl::Status StepTree::Adopt(v1::CallbackResult result, Node& node) {
  node.result = std::move(result);
  bytes_ += 2 * sizeof(node) + node.step.SpaceUsedLong() + node.result.SpaceUsedLong();
  if (node.step.has_end()) return absl::OkStatus();
  ASSIGN_OR_RETURN(node.done, ReadBatch({.field = "results.operations",
                                         .operations = node.result.operations(),
                                         .callbacks = node.result.callbacks()},
                                        profile_));
  for (const engine::ProgramCallback& callback : node.done.program.callbacks) {
    if (std::ranges::all_of(callback.ops,
                            [](const auto& op) { return op.io.latency.has_value(); })) {
      continue;
    }
    return InvalidField("results.operations",
                        "a search cannot wait for real I/O; give it a latency instead of "
                        "completed_by_client");
  }
  if (node.result.has_error()) {
    node.done.program.callbacks[0].ops.push_back(
        {.kind = engine::Op::Kind::kThrow, .text = node.result.error()});
  }
  bytes_ += EstimateBytes(node.done);
  return absl::OkStatus();
}

}  // namespace tickwise::service
