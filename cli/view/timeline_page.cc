#include "cli/view/timeline_page.h"

#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/embedded_file.h"
#include "cli/view/page_files.h"

namespace tickwise::cli {

std::string TimelinePage(const base::JsonObject& data) {
  std::string_view html;
  std::string style;
  // An import map of data URLs lets one file hold many modules, with no bundler.
  base::JsonObject modules;
  for (const base::EmbeddedFile& file : PageFiles()) {
    if (file.path.ends_with(".html")) html = file.contents;
    if (file.path.ends_with(".css")) style += file.contents;
    if (file.path.ends_with(".js")) {
      modules.Add(absl::StrCat("#", absl::StripPrefix(file.path, "cli/view/")),
                  "data:text/javascript;base64," + absl::Base64Escape(file.contents));
    }
  }
  // Without "<", no text can end the element that holds it, or open a comment in it.
  const std::string inert_data = absl::StrReplaceAll(base::ToJson(data), {{"<", "\\u003c"}});
  return absl::StrReplaceAll(
      html,
      {{"/* STYLE */", style}, {"\"MODULES\"", base::ToJson(modules)}, {"\"DATA\"", inert_data}});
}

}  // namespace tickwise::cli
