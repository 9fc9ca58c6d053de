// Puts users' text into a Markdown report. The writers of reports call it, on any thread.
#pragma once

#include <string>
#include <string_view>

namespace tickwise::base {

// For use inside a line. Also breaks what GitHub would turn into a link, a mention or an emoji.
std::string MarkdownText(std::string_view text);

}  // namespace tickwise::base
