// The reports of `tickwise hunt`, as docs/hunting.md describes them. The command calls these once
// the search is over, on any thread. Each returns a whole file, and escapes the user's text.
#pragma once

#include <string>

#include "runtimes/hunt/findings.h"

namespace tickwise::cli {

std::string HuntText(const hunt::Findings& findings);
std::string HuntJson(const hunt::Findings& findings);
std::string HuntJunit(const hunt::Findings& findings);
std::string HuntMarkdown(const hunt::Findings& findings);

}  // namespace tickwise::cli
