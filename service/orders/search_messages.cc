#include "service/orders/search_messages.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/status_macros.h"
#include "base/text.h"
#include "service/convert/errors.h"
#include "service/orders/failure_messages.h"

namespace tickwise::service {
namespace {

void WriteCondition(const engine::Condition& condition, v1::Condition& message) {
  message.set_text(base::ToUtf8(condition.text));
  message.set_stall_ms(WholeMilliseconds(condition.stall));
  message.set_sequence(condition.sequence);
  message.set_is_in_callback(condition.is_in_callback);
  std::set<std::pair<std::string, int>> lines;
  for (const engine::SourceLocation& place : condition.places) {
    if (place.line > 0) lines.emplace(place.file, place.line);
  }
  for (const auto& [file, line] : lines) {
    v1::SourceLine& added = *message.add_lines();
    added.set_file(base::ToUtf8(file));
    added.set_line(line);
  }
}

}  // namespace

uint32_t WholeMilliseconds(engine::Millis time) {
  return std::clamp<int64_t>(time.count(), 0, std::numeric_limits<uint32_t>::max());
}

void CopyText(const std::vector<std::string>& from,
              google::protobuf::RepeatedPtrField<std::string>& to) {
  for (const std::string& text : from) to.Add(base::ToUtf8(text));
}

void Write(const engine::Order& order, v1::Order& message) {
  CopyText(order.lines, *message.mutable_lines());
  message.set_exit_code(order.exit_code);
  message.set_stall_ms(WholeMilliseconds(order.stall));
  message.set_stall_is_least(order.stall_is_least);
  message.set_witness(order.witness);
  message.set_reason(base::ToUtf8(order.reason));
  if (order.error) Write(*order.error, *message.mutable_error());
  for (const engine::Condition& condition : order.conditions) {
    WriteCondition(condition, *message.add_conditions());
  }
}

void Write(const engine::Exploration& exploration, v1::Exploration& message) {
  message.set_complete(exploration.complete);
  message.set_exhaustive(exploration.exhaustive);
  message.set_complete_below_ms(WholeMilliseconds(exploration.complete_below));
  CopyText(exploration.causes, *message.mutable_causes());
  CopyText(exploration.assumptions, *message.mutable_assumptions());
  CopyText(exploration.warnings, *message.mutable_warnings());
  message.set_paths(exploration.paths);
  message.set_orders(exploration.orders);
}

absl::StatusOr<engine::SearchOptions> ReadSearchOptions(const v1::SearchLimits& asked,
                                                        const Limits& limits) {
  engine::SearchOptions options;
  if (asked.has_max_stall_ms()) options.max_stall = engine::Millis(asked.max_stall_ms());
  if (asked.max_orders() != 0) options.max_orders = asked.max_orders();
  if (asked.max_paths() != 0) options.max_paths = asked.max_paths();
  options.ignores_clock_values = asked.ignore_clock_values();
  engine::RunLimits& run = options.limits;
  run.max_pending = limits.max_pending_callbacks;
  run.max_output_bytes = std::min(run.max_output_bytes, limits.max_output_bytes);
  RETURN_IF_ERROR(ReadBudget("limits.max_callbacks", asked.max_callbacks(), run.max_callbacks,
                             "max-callbacks", limits.max_callbacks, run.max_callbacks));
  return options;
}

void Write(const engine::SearchProgress& progress, v1::SearchProgress& message) {
  message.set_paths(progress.paths);
  message.set_orders(progress.orders);
  message.set_stall_ms(WholeMilliseconds(progress.stall));
}

}  // namespace tickwise::service
