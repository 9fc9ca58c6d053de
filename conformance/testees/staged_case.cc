#include "conformance/testees/staged_case.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <system_error>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"

namespace tickwise::conformance {
namespace {

std::map<std::string, std::string> ByPath(const v1::Script& script) {
  return {script.files().begin(), script.files().end()};
}

}  // namespace

absl::StatusOr<CaseScript> CaseScript::Of(const Case& entry, const std::string& profile,
                                          const Dialect& dialect) {
  if (const auto* script = std::get_if<v1::Script>(&entry.subject)) {
    return CaseScript{.files = *script, .unmodelled = entry.unmodelled};
  }
  ASSIGN_OR_RETURN(PrintedProgram printed,
                   PrintProgram(std::get<v1::Program>(entry.subject), profile, dialect));
  CaseScript script{.caveats = std::move(printed.caveats), .is_program = true};
  script.files.set_entry(kDefaultEntry);
  (*script.files.mutable_files())[kDefaultEntry] = std::move(printed.source);
  return script;
}

std::string CaseScript::Listing() const {
  std::string text = files.files().at(files.entry());
  for (const auto& [path, content] : ByPath(files)) {
    if (path != files.entry()) absl::StrAppend(&text, "\n// ", path, "\n", content);
  }
  return text;
}

std::optional<std::string> CaseScript::FindCaveat(Caveat::Kind kind) const {
  const auto found = std::ranges::find(caveats, kind, &Caveat::kind);
  return found == caveats.end() ? std::nullopt : std::optional(found->text);
}

Needs CaseScript::NeedsOf(const Case& entry, bool derived) const {
  Needs needs = derived ? DeriveNeeds(ByPath(files)) : Needs();
  (files.entry().ends_with(".mjs") ? needs.of_modules : needs.of_scripts)
      .insert(entry.needs.begin(), entry.needs.end());
  return needs;
}

absl::StatusOr<StagedCase> StagedCase::Create(CaseScript script) {
  ASSIGN_OR_RETURN(base::ScratchFolder folder, base::ScratchFolder::Create());
  for (const auto& [path, content] : script.files.files()) {
    RETURN_IF_ERROR(base::WriteWholeFile(folder.path() / path, content));
  }
  std::string path = (folder.path() / script.files.entry()).string();
  return StagedCase{std::move(script), std::move(folder), std::move(path)};
}

std::string StagedCase::WithoutFolder(std::string_view text) const {
  std::error_code error;
  const std::string relative = std::filesystem::proximate(folder.path(), error);
  return absl::StrReplaceAll(text, {{folder.path().string() + "/", ""},
                                    {(error ? folder.path().string() : relative) + "/", ""}});
}

}  // namespace tickwise::conformance
