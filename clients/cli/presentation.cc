#include "clients/cli/presentation.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

namespace tickwise {
namespace {

std::string WithoutPrefix(std::string_view name, std::string_view prefix) {
  return absl::AsciiStrToLower(absl::StripPrefix(name, prefix));
}

}  // namespace

std::string NameOf(v1::Phase phase) { return WithoutPrefix(v1::Phase_Name(phase), "PHASE_"); }

std::string NameOf(v1::CallbackKind kind) {
  return WithoutPrefix(v1::CallbackKind_Name(kind), "CALLBACK_KIND_");
}

std::string NameOf(v1::EndReason reason) {
  return WithoutPrefix(v1::EndReason_Name(reason), "END_REASON_");
}

std::string NameOf(v1::Verdict verdict) {
  return WithoutPrefix(v1::Verdict_Name(verdict), "VERDICT_");
}

bool EndedByItself(const v1::RunResult& result) {
  return result.reason() == v1::END_REASON_FINISHED || result.reason() == v1::END_REASON_EXITED ||
         result.reason() == v1::END_REASON_FATAL_ERROR;
}

std::string Count(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char& c : text) {
    if (absl::ascii_iscntrl(c) && c != '\t') {
      printable += absl::CHexEscape({&c, 1});
    } else {
      printable += c;
    }
  }
  return printable;
}

std::string PadRight(std::string_view text, size_t width) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  const auto length = static_cast<size_t>(std::ranges::count_if(text, starts_character));
  return absl::StrCat(text, std::string(width - std::min(width, length), ' '));
}

std::string DescribeCondition(const v1::Order& order) {
  if (order.stall_ms() == 0) return Printable(order.reason());
  return absl::StrCat("with ", order.stall_is_least() ? "" : "at most ", order.stall_ms(),
                      " ms of stall, ", Printable(order.reason()));
}

std::string FormatOrder(const v1::Order& order) {
  std::string text = order.lines().empty() ? "  (prints nothing)\n" : "";
  for (const std::string& line : order.lines()) {
    absl::StrAppend(&text, "  | ", Printable(line), "\n");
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

JsonObject OrderJson(const v1::Order& order) {
  return JsonObject()
      .Add("lines", order.lines())
      .Add("exitCode", order.exit_code())
      .Add("stallMs", order.stall_ms())
      .Add("stallIsLeast", order.stall_is_least())
      .Add("witness", order.witness())
      .Add("reason", order.reason());
}

JsonObject EventJson(const v1::Event& event) {
  return JsonObject()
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

}  // namespace tickwise
