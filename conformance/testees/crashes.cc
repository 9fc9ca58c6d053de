#include "conformance/testees/crashes.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tickwise::conformance {
namespace {

bool DiesSoOnPurpose(const Case& entry, const CaseScript& script, const Model& model,
                     const char* words) {
  if (absl::StrContainsIgnoreCase(script.Listing(), words)) return true;
  if (entry.unmodelled) return false;
  const absl::StatusOr<v1::RunResponse> run = model.Run(entry);
  return run.ok() && std::ranges::any_of(run->output(), [&](const v1::Output& output) {
           return absl::StrContainsIgnoreCase(output.text(), words);
         });
}

}  // namespace

std::optional<std::string> SignOfCrash(const Case& entry, const Expectation& expectation,
                                       const CaseScript& script, const RuntimeRun& run,
                                       const Model& model) {
  const int code = run.order.exit_code;
  if (code == 0) return std::nullopt;
  if (run.order.lines.empty() && std::ranges::count(expectation.orders, 0, &Order::exit_code) > 0) {
    return absl::StrCat("it exited with ", code, " before it printed a line");
  }
  for (const char* words :
       {"ReferenceError", "not a function", "not a constructor", "not implemented", "panic"}) {
    if (absl::StrContainsIgnoreCase(run.complaint, words) &&
        !DiesSoOnPurpose(entry, script, model, words)) {
      return absl::StrCat("it died with \"", words, "\", which is not the script's own error");
    }
  }
  return std::nullopt;
}

}  // namespace tickwise::conformance
