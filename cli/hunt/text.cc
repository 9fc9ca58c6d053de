#include <string>

#include "absl/strings/str_cat.h"
#include "cli/hunt/reports.h"
#include "cli/hunt/wording.h"

namespace tickwise::cli {

std::string HuntText(const hunt::Findings& findings) {
  std::string text;
  for (const HuntEntry& entry : HuntEntries(findings)) text += EntryText(entry);
  for (const std::string& note : HuntNotes(findings)) absl::StrAppend(&text, note, "\n");
  return absl::StrCat(text, HuntSummary(findings), "\n");
}

}  // namespace tickwise::cli
