#include "clients/cpp/describe.h"

#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/text.h"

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
std::string DescribeCondition(const v1::Order& order) {
  if (order.stall_ms() == 0) return base::Printable(order.reason());
  return absl::StrCat("with ", order.stall_is_least() ? "" : "at most ", order.stall_ms(),
                      " ms of stall, ", base::Printable(order.reason()));
}

}  // namespace tickwise
