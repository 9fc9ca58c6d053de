#include "engine/js/output_gaps.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "engine/js/paths.h"

namespace tickwise {
namespace {

// Nothing tells us when QuickJS makes an error of its own, but its messages are built from these.
constexpr auto kEngineErrorWords = std::to_array<std::string_view>(
    {"not a",        "not i",          "not def",       "not supp",        "cannot ",
     "could not",    "invalid ",       "expect",        "must ",           "too ",
     "out of ",      "out-of-bound",   "read-only",     "circular ",       "stack overflow",
     "empty array",  "no setter",      "no property",   "private ",        "proxy",
     "forbidden",    "requires 'new'", "redeclaration", "self resolution", "is detached",
     "BigInt ",      "bigint ",        "is NaN",        "toPrimitive",     "only once",
     "is immutable", "malformed"});

}  // namespace

std::string_view FindOutputGap(std::string_view text, const Script& script) {
  if (absl::StrContains(text, "    at ")) return "the script prints a stack trace";
  if (absl::StrContains(text, kWorkingDirectory)) return "the script prints a path";
  if (absl::StrContains(text, "__tickwise")) return "the script prints its own code";
  for (const std::string_view words : kEngineErrorWords) {
    if (absl::StrContains(text, words) && std::ranges::none_of(script.files, [&](const auto& file) {
          return absl::StrContains(file.second, words);
        })) {
      return "the script seems to print an error message that V8 words differently";
    }
  }
  return "";
}

}  // namespace tickwise
