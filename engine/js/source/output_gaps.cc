#include "engine/js/source/output_gaps.h"

#include "absl/strings/match.h"
#include "engine/js/source/script.h"

namespace tickwise::engine {

std::string_view FindOutputGap(std::string_view text) {
  if (absl::StrContains(text, "    at ")) return "the script prints a stack trace";
  if (absl::StrContains(text, kWorkingDirectory) || absl::StrContains(text, "/usr/bin/node")) {
    return "the script prints a path";
  }
  return absl::StrContains(text, "__tickwise") ? "the script prints its own code" : "";
}

}  // namespace tickwise::engine
