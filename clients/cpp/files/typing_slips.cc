#include "clients/cpp/files/typing_slips.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/text.h"
#include "re2/re2.h"

namespace tickwise::files {
namespace {

std::string_view SlipIn(std::string_view line, bool is_yaml) {
  static const RE2 kNoBreakSpace(R"((^|[-:,{\[])\s*\x{A0})");
  static const RE2 kCurlyQuote(R"((^|[:,{\[])\s*[\x{2018}\x{201C}])");
  static const RE2 kTabIndent(R"(^ *\t\s*\S)");
  if (line.starts_with("```")) return "is a Markdown fence; remove it";
  if (RE2::PartialMatch(line, kNoBreakSpace)) return "has a no-break space; type a plain one";
  if (is_yaml) {
    return RE2::PartialMatch(line, kTabIndent) ? "is indented with a tab; YAML needs spaces" : "";
  }
  return RE2::PartialMatch(line, kCurlyQuote) ? "has curly quotes; type straight ones" : "";
}

}  // namespace

absl::Status WithLikelySlip(const absl::Status& error, std::string_view text, std::string_view file,
                            bool is_yaml) {
  int line = 0;
  if (!RE2::PartialMatch(absl::StripPrefix(error.message(), file), R"(^:(\d+): )", &line)) {
    return error;
  }
  const std::vector<std::string> lines = base::SplitLines(text);
  for (line = std::min(line, static_cast<int>(lines.size())); line > 0; --line) {
    const std::string_view slip = SlipIn(lines[line - 1], is_yaml);
    if (slip.empty()) continue;
    return {error.code(), absl::StrCat(error.message(), " (line ", line, " ", slip, ")")};
  }
  return error;
}

}  // namespace tickwise::files
