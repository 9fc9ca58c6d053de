#include "base/markdown.h"

#include "absl/strings/match.h"
#include "base/text.h"

namespace tickwise::base {

std::string MarkdownText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (absl::StrContains("\\`*_[]<>|&~#!$@:", c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace tickwise::base
