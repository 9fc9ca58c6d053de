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
  absl::StrAppend(&text, "  witness: ", order.witness(), "\n");
  return text;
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
  return base::JsonObject()
      .Add("lines", order.lines())
      .Add("exitCode", order.exit_code())
      .Add("stallMs", order.stall_ms())
      .Add("stallIsLeast", order.stall_is_least())
      .Add("witness", order.witness())
      .Add("reason", order.reason());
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
