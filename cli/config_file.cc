#include "cli/config_file.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text.h"

namespace tickwise::cli {
namespace {

// One `key = value` or `[section]`, without its comments. A list may span lines.
struct ConfigStatement {
  std::string text;
  int line = 0;
};

// CLI11 names no line, keeps comments inside a list, and reads past a missing quote or bracket. So
// it is given one whole statement at a time.
absl::StatusOr<std::vector<ConfigStatement>> SplitStatements(const std::string& text,
                                                             const std::string& path) {
  std::vector<ConfigStatement> statements;
  int open_brackets = 0;
  int number = 0;
  for (const std::string& line : base::SplitLines(text)) {
    ++number;
    const bool continues = open_brackets > 0;
    char quote = 0;
    size_t end = 0;
    for (; end < line.size() && (quote != 0 || line[end] != '#'); ++end) {
      const char c = line[end];
      if (quote == 0) {
        if (c == '"' || c == '\'') quote = c;
        open_brackets += int{c == '['} - int{c == ']'};
        if (!absl::ascii_isascii(c)) {
          return base::ErrorAt(
              path, number,
              "text that is not ASCII, even a no-break space, needs straight \"quotes\"");
        }
      } else if (c == quote) {
        quote = 0;
      } else if (c == '\\' && quote == '"') {
        ++end;
      }
    }
    if (quote != 0) return base::ErrorAt(path, number, "a quote is not closed");
    if (open_brackets < 0) return base::ErrorAt(path, number, "a ] has no [");
    const std::string_view code = absl::StripAsciiWhitespace(std::string_view(line).substr(0, end));
    if (continues) {
      absl::StrAppend(&statements.back().text, code);
    } else if (!code.empty()) {
      statements.push_back({std::string(code), number});
    }
  }
  if (open_brackets > 0) return base::ErrorAt(path, statements.back().line, "a [ is not closed");
  return statements;
}

}  // namespace

absl::StatusOr<std::map<std::string, ConfigEntry>> ReadConfigFile(const std::string& path,
                                                                  std::string_view command) {
  ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(path));
  ASSIGN_OR_RETURN(const std::vector<ConfigStatement> statements, SplitStatements(text, path));
  std::map<std::string, ConfigEntry> entries;
  for (const auto& [statement, line] : statements) {
    if (statement == absl::StrCat("[", command, "]")) continue;
    std::vector<CLI::ConfigItem> items;
    try {
      std::istringstream stream(statement);
      items = CLI::ConfigTOML().from_config(stream);
    } catch (const CLI::ParseError& error) {
      return base::ErrorAt(path, line, error.what());
    }
    if (statement.find('=') == std::string::npos || statement.ends_with('=') || items.size() != 1) {
      return base::ErrorAt(path, line, "expected NAME = VALUE");
    }
    const std::string name =
        absl::StrReplaceAll(absl::AsciiStrToLower(items[0].fullname()), {{"_", "-"}});
    std::vector<std::string> values = std::move(items[0].inputs);
    // What a list's last comma leaves.
    if (statement.ends_with(']')) std::erase(values, "");
    if (!entries.emplace(name, ConfigEntry{std::move(values), line}).second) {
      return base::ErrorAt(path, line, absl::StrCat(base::Printable(name), " is given twice"));
    }
  }
  if (const auto version = entries.extract("version");
      version && version.mapped().values != std::vector<std::string>{"1"}) {
    return base::ErrorAt(path, version.mapped().line, "this release reads only version = 1");
  }
  return entries;
}

}  // namespace tickwise::cli
