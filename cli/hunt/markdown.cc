#include "base/markdown.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "cli/hunt/reports.h"
#include "cli/hunt/wording.h"

namespace tickwise::cli {

std::string HuntMarkdown(const hunt::Findings& findings) {
  using base::MarkdownText;
  std::string text = absl::StrCat("## Flaky tests\n\n", HuntSummary(findings), "\n");
  for (const std::string& note : HuntNotes(findings)) {
    absl::StrAppend(&text, "\nNote: ", MarkdownText(note), "\n");
  }
  // The user's text never starts a line, where it could begin a list or close the fence.
  for (const HuntEntry& entry : HuntEntries(findings)) {
    absl::StrAppend(&text, "\n### ", VerdictLabel(entry.verdict), " ",
                    MarkdownText(TestHeading(entry.test)),
                    "\n\n- Failure: ", MarkdownText(entry.message), "\n- It fails ",
                    MarkdownText(entry.reason), "\n");
    if (!entry.command.empty()) absl::StrAppend(&text, "\n```sh\n", entry.command, "\n```\n");
  }
  return text;
}

}  // namespace tickwise::cli
