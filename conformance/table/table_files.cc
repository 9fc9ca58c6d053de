// The half of table_reader.h that finds the tables' files.

#include <filesystem>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "clients/cpp/files/yaml_message.h"
#include "conformance/table/table_reader.h"
#include "conformance/tables/built_in_tables.h"
#include "yaml-cpp/yaml.h"

namespace tickwise::conformance {
namespace {

namespace fs = std::filesystem;

bool HasYamlExtension(const fs::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

using TableTexts = std::vector<std::pair<std::string, std::string>>;

absl::StatusOr<TableTexts> ReadTableTexts(const std::vector<std::string>& paths) {
  TableTexts texts;
  if (paths.empty()) {
    for (const base::EmbeddedFile& file : BuiltInTables())
      texts.emplace_back(file.path, file.contents);
  }
  for (const std::string& path : paths) {
    std::set<std::string> files;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
      if (HasYamlExtension(entry.path())) files.insert(entry.path().string());
    }
    if (error) files = {path};
    if (files.empty()) return absl::InvalidArgumentError(path + " holds no .yaml file");
    for (const std::string& file : files) {
      if (file.ends_with(".js") || file.ends_with(".cjs") || file.ends_with(".mjs")) {
        return absl::InvalidArgumentError(file + " is a script; --record makes a table of it");
      }
      ASSIGN_OR_RETURN(std::string text, base::ReadTextFile(file));
      texts.emplace_back(base::DisplayName(file), std::move(text));
    }
  }
  return texts;
}

}  // namespace

absl::StatusOr<std::vector<Case>> LoadTables(const std::vector<std::string>& paths,
                                             const TableOptions& options) {
  ASSIGN_OR_RETURN(const TableTexts texts, ReadTableTexts(paths));
  std::vector<Case> cases;
  std::map<std::string, std::string> locations;
  for (const auto& [file, text] : texts) {
    ASSIGN_OR_RETURN(std::vector<Case> table, ParseTable(text, file, options));
    for (Case& entry : table) {
      const auto [earlier, is_new] = locations.emplace(entry.name(), entry.location);
      if (!is_new) {
        return absl::InvalidArgumentError(absl::StrCat(entry.location, ": the case ", entry.name(),
                                                       " is already at ", earlier->second));
      }
      cases.push_back(std::move(entry));
    }
  }
  return cases;
}

bool IsTableFile(const std::string& path) {
  if (!HasYamlExtension(path)) return false;
  const absl::StatusOr<YAML::Node> root =
      files::ParseYaml(base::ReadTextFile(path).value_or(""), path);
  return root.ok() && root->IsMap() && (*root)["cases"].IsDefined();
}

}  // namespace tickwise::conformance
