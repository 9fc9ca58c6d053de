#include "runtimes/hunt/command/run_folder.h"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "runtimes/hunt/preload/files.h"

namespace tickwise::hunt {

absl::StatusOr<RunFolder> RunFolder::Create(const RunRequest& request) {
  std::error_code error;
  const std::string root = std::filesystem::current_path(error);
  if (error) return absl::NotFoundError("the working folder is gone");
  base::JsonObject delays;
  for (const auto& [id, ms] : request.delays) delays.Add(id, ms);
  const std::string plan = base::ToJson(base::JsonObject()
                                            .Add("root", root)
                                            .Add("survey", request.survey)
                                            .Add("files", request.files)
                                            .Add("delays", delays));

  ASSIGN_OR_RETURN(base::ScratchFolder folder, base::ScratchFolder::Create());
  for (const base::EmbeddedFile& file : runtimes::HuntPreloadFiles()) {
    RETURN_IF_ERROR(base::WriteWholeFile(folder.path() / file.path, file.contents));
  }
  RETURN_IF_ERROR(base::WriteWholeFile(folder.path() / "plan.json", plan));
  RETURN_IF_ERROR(base::WriteWholeFile(folder.path() / "log", ""));
  return RunFolder(std::move(folder));
}

std::string RunFolder::NodeOptions() const {
  const std::string start =
      std::filesystem::absolute(folder_.path() / "runtimes/hunt/preload/start.cjs");
  // A Node before 12 would take quotes for part of the path, and fail.
  if (start.find_first_of(" \"\\") == std::string::npos) return "--require " + start;
  return absl::StrCat("--require \"", absl::StrReplaceAll(start, {{"\\", "\\\\"}, {"\"", "\\\""}}),
                      "\"");
}

std::optional<std::string> RunFolder::WhyNotSteered() const {
  std::error_code error;
  if (std::filesystem::exists(folder_.path() / "steered", error)) return std::nullopt;
  std::string reason = "its Node ran no script, or does not heed NODE_OPTIONS";
  std::getline(std::ifstream(folder_.path() / "not-steered"), reason);
  return reason;
}

uintmax_t RunFolder::LogSize() const {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(folder_.path() / "log", error);
  return error ? 0 : size;
}

// Not with base::ReadFile: a large suite's survey is longer than any file that a user may give.
std::string RunFolder::ReadLog() const {
  std::ostringstream text;
  text << std::ifstream(folder_.path() / "log").rdbuf();
  return std::move(text).str();
}

}  // namespace tickwise::hunt
