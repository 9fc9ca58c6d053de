#include "cli/presentation.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {

std::string FormatOrder(const v1::Order& order) {
  std::string text = order.lines().empty() ? "  (prints nothing)\n" : "";
  for (const std::string& line : order.lines()) {
    absl::StrAppend(&text, "  | ", base::Printable(line), "\n");
  }
  if (order.exit_code() != 0) absl::StrAppend(&text, "  exit code: ", order.exit_code(), "\n");
  if (order.has_error()) {
    absl::StrAppend(&text, "  error: ", FormatFailure(order.error(), "    "), "\n");
  }
  if (!order.witness().empty()) absl::StrAppend(&text, "  witness: ", order.witness(), "\n");
  return text;
}

std::string FormatFailure(const v1::Failure& failure, const std::string& indent) {
  std::string text;
  if (failure.line() > 0) {
    text = absl::StrCat(base::Printable(failure.file()), ":", failure.line(), ": ");
  }
  bool is_first = true;
  for (const std::string& line : base::SplitLines(failure.message())) {
    if (line.empty()) continue;
    absl::StrAppend(&text, is_first ? "" : "\n" + indent, base::Printable(line));
    is_first = false;
  }
  return text;
}

base::JsonObject FailureJson(const v1::Failure& failure) {
  return base::JsonObject()
      .Add("message", failure.message())
      .Add("file", failure.file())
      .Add("line", failure.line());
}

std::string DescribeIncomplete(const v1::Exploration& exploration) {
  std::string text = absl::StrCat("incomplete: ", absl::StrJoin(exploration.causes(), "; "), ".");
  if (exploration.complete_below_ms() > 0) {
    absl::StrAppend(&text, " It covers every order with less than ",
                    exploration.complete_below_ms(), " ms of stall.");
  }
  return text;
}

base::JsonObject OrderJson(const v1::Order& order) {
  base::JsonObject json;
  json.Add("lines", order.lines())
      .Add("exitCode", order.exit_code())
      .Add("stallMs", order.stall_ms())
      .Add("stallIsLeast", order.stall_is_least())
      .Add("witness", order.witness())
      .Add("reason", order.reason());
  if (order.has_error()) json.Add("error", FailureJson(order.error()));
  return json;
}

base::JsonObject EventJson(const v1::Event& event) {
  return base::JsonObject()
      .Add("sequence", event.sequence())
      .Add("timeMs", event.time_ms())
      .Add("iteration", event.iteration())
      .Add("phase", NameOf(event.phase()))
      .Add("kind", NameOf(event.kind()))
      .Add("label", event.label())
      .Add("scheduledBy", event.scheduled_by())
      .Add("file", event.file())
      .Add("line", event.line())
      .Add("lines", event.lines())
      .Add("errorLines", event.error_lines())
      .Add("truncated", event.truncated());
}

}  // namespace tickwise::cli
