#include "conformance/table/marks.h"

#include <algorithm>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tickwise::conformance {

bool IsNameOfNeed(std::string_view name) {
  bool is_module = absl::ConsumePrefix(&name, "node:");
  for (const std::string_view part : absl::StrSplit(name, '.')) {
    const auto fits = [&](char c) {
      return absl::ascii_isalnum(c) || c == '_' || c == '$' || (is_module && c == '/');
    };
    if (part.empty() || absl::ascii_isdigit(part.front()) || !std::ranges::all_of(part, fits)) {
      return false;
    }
    is_module = false;
  }
  return true;
}

absl::StatusOr<Expectation> PromisedOrders(const Case& entry) {
  std::optional<Expectation> promised;
  for (const auto& [profile, expectation] : entry.expectations) {
    if (!promised) promised = {.orders = expectation.orders};
    if (expectation.partial || !std::ranges::is_permutation(promised->orders, expectation.orders)) {
      return absl::InvalidArgumentError(
          absl::StrCat("a standard promises one whole list of orders everywhere, but that of ",
                       profile, expectation.partial ? " is partial" : " differs from the others"));
    }
  }
  return promised.value_or(Expectation());
}

}  // namespace tickwise::conformance
