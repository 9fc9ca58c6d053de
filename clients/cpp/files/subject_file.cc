#include "clients/cpp/files/subject_file.h"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/syntax/syntax_tree.h"
#include "clients/cpp/files/collect_script.h"
#include "clients/cpp/files/message_file.h"

namespace tickwise::files {
namespace {

namespace fs = std::filesystem;

// A file that cannot be read is left out, so the script meets the error where Node would.
std::optional<std::string> ReadIfRegular(const std::string& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return std::nullopt;
  // "./" keeps a file named "-" from meaning standard input.
  absl::StatusOr<std::string> contents = base::ReadFile(fs::path(".") / path);
  if (!contents.ok()) return std::nullopt;
  return *std::move(contents);
}

std::optional<std::string> LinkTarget(const std::string& path) {
  std::error_code error;
  if (!fs::is_symlink(path, error)) return std::nullopt;
  const fs::path real = fs::canonical(path, error);
  return error ? std::nullopt : std::optional(real.string());
}

v1::Script ScriptWithItsFiles(const std::string& entry, std::string source) {
  DiskLayout layout{.link_target = LinkTarget};
  std::error_code error;
  if (const fs::path folder = fs::current_path(error); !error) layout.working_directory = folder;
  CollectedScript collected = CollectScript(entry, std::move(source), ReadIfRegular, layout);
  v1::Script script;
  script.set_entry(collected.entry);
  for (auto& [path, contents] : collected.files)
    (*script.mutable_files())[path] = std::move(contents);
  script.mutable_links()->insert(collected.links.begin(), collected.links.end());
  for (const std::string& name : collected.missing_packages) script.add_missing_packages(name);
  return script;
}

std::optional<v1::Program> ProgramInAnyFormat(const std::string& bytes) {
  for (const auto format :
       {MessageFormat::kJson, MessageFormat::kYaml, MessageFormat::kTextProto}) {
    v1::Program program;
    if (ParseMessage(bytes, format, "", &program).ok() && !program.main().empty()) return program;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<SubjectMessage> ReadSubjectFile(const std::string& path, const std::string& format) {
  ASSIGN_OR_RETURN(std::string bytes, base::ReadFile(path));
  const std::string own_extension = absl::AsciiStrToLower(fs::path(path).extension().string());
  const std::string extension = format.empty() ? own_extension : "." + format;

  if (const std::optional<MessageFormat> message_format = MessageFormatOf(extension)) {
    v1::Program program;
    RETURN_IF_ERROR(ParseMessage(bytes, *message_format, base::DisplayName(path), &program));
    return program;
  }
  if (extension.empty()) {
    if (std::optional<v1::Program> program = ProgramInAnyFormat(bytes)) return *std::move(program);
  } else if (!base::IsOneOf(extension, {".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"})) {
    return absl::InvalidArgumentError(
        absl::StrCat(base::DisplayName(path), ": the format ", extension,
                     " is none of .js, .cjs, .mjs, .ts, .cts, .mts, .yaml, .json and .txtpb"));
  }
  // The entry's name is what tells an ES module from CommonJS.
  std::string entry = path == base::kStandardInput ? "[stdin]" : path;
  if (extension != own_extension) entry += extension;
  return ScriptWithItsFiles(entry, std::move(bytes));
}

absl::Status AddDataFiles(const std::string& path, v1::Script& script) {
  size_t total_bytes = 0;
  const auto add = [&](const fs::path& file) -> absl::Status {
    ASSIGN_OR_RETURN(std::string contents, base::ReadFile(file));
    if ((total_bytes += contents.size()) > base::kMaxFileBytes) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, " holds more than the limit of ", base::kMaxFileBytes >> 20, " MiB"));
    }
    (*script.mutable_files())[file.lexically_normal().string()] = std::move(contents);
    return absl::OkStatus();
  };

  std::error_code error;
  if (!fs::is_directory(path, error)) return add(path);
  for (fs::recursive_directory_iterator it(path, error), end; !error && it != end;
       it.increment(error)) {
    std::error_code dangling;
    if (!it->is_regular_file(dangling)) continue;
    RETURN_IF_ERROR(add(it->path()));
  }
  return error ? absl::ErrnoToStatus(error.value(), "cannot read " + path) : absl::OkStatus();
}

absl::StatusOr<v1::UserEvent> ParseClick(const std::string& text) {
  const size_t at = text.find('@');
  double time_ms = 0;
  const bool has_time = at != std::string::npos;
  if (text.empty() || at == 0 ||
      (has_time && !(absl::SimpleAtod(text.substr(at + 1), &time_ms) && time_ms >= 0))) {
    return absl::InvalidArgumentError("'" + text + "' is not a click such as #save or #save@20");
  }
  v1::UserEvent event;
  event.set_target(text.substr(0, at));
  event.set_type("click");
  event.set_time_ms(time_ms);
  return event;
}

}  // namespace tickwise::files
