#include "cli/subject_command.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <system_error>
#include <utility>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/presentation.h"
#include "clients/cpp/files/message_file.h"

namespace tickwise::cli {
namespace {

bool IsRegularFile(const std::string& path) {
  std::error_code error;
  return path != base::kStandardInput && std::filesystem::is_regular_file(path, error);
}

bool MayBeScript(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return IsRegularFile(path) && !files::MessageFormatOf(absl::AsciiStrToLower(extension));
}

// Whether the script is beyond the model, rather than some flag being wrong.
bool IsRefusalOf(const v1::Script& script, const absl::Status& status) {
  // The last is a crash of the script's worker process.
  if (absl::IsUnimplemented(status) || absl::IsResourceExhausted(status) ||
      absl::IsInternal(status)) {
    return true;
  }
  if (!absl::IsInvalidArgument(status)) return false;
  // Files that do not link, or one that does not compile.
  return status.message().starts_with("SyntaxError") ||
         std::ranges::any_of(script.files(), [&status](const auto& file) {
           return status.message().starts_with(file.first + ":");
         });
}

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitProfilePair(const std::string& text) {
  std::vector<std::string> names = absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty());
  if (names.size() == 2) return names;
  return absl::InvalidArgumentError("--profiles takes two names, such as node10,node24");
}

std::vector<Parameter> SubjectCommand::WithCommonParameters(std::vector<Parameter> own) {
  const auto input = [&own](Parameter flag) {
    flag.group = "INPUT";
    own.push_back(std::move(flag));
  };
  own.push_back({.usage = "FILE",
                 .help = "A script (.js, .cjs, .mjs, .ts, .cts, .mts), a program (.yaml, .json, "
                         ".txtpb), or - for standard input",
                 .target = &path_,
                 .required = true});
  own.push_back({"ARGUMENT", "For the script; put -- before any that starts with -", &arguments_});
  own.push_back({"--json", "Print one JSON object", &json_});
  own.push_back(
      {"--timeout SECONDS", "Stop after this much real time (default: 10)", &timeout_seconds_});
  own.push_back({"--max-callbacks N", "Stop a run after this many callbacks", &max_callbacks_});
  input({"--format NAME", "The ending to assume, such as ts or yaml, whatever FILE's name",
         &format_});
  input({"--file PATH", "Let the script read this file or folder; repeatable", &data_files_});
  input({"--env NAME=VALUE", "Set a variable in process.env; repeatable", &env_});
  input(
      {"--io-latency MS", "How long each asynchronous fs call or request takes", &io_latency_ms_});
  input({"--click TARGET[@MS]", "In a browser, a user clicks #ID or a tag; repeatable", &clicks_});
  connection_.AddParameters(own);
  return own;
}

Parameter SubjectCommand::ProfileParameter() {
  return {"--profile NAME", "Whose rules apply; see 'tickwise profiles' (default: node24)",
          &profile_};
}

std::vector<Parameter> SubjectCommand::WithSearchParameters(std::vector<Parameter> own) {
  own.push_back({"--max-stall MS", "Leave out orders that need more stall", &max_stall_ms_});
  own.push_back({"--max-orders N", "Stop after this many orders", &max_orders_});
  own.push_back(
      {"--max-paths N", "Stop after this many runs of FILE (default: 200000)", &max_paths_});
  own.push_back({"--ignore-clock-values", "Assume that FILE only stores the times that it reads",
                 &ignore_clock_values_});
  return WithCommonParameters(std::move(own));
}

v1::SearchLimits SubjectCommand::search_limits() const {
  v1::SearchLimits limits;
  if (max_stall_ms_) {
    // Stall comes in whole milliseconds, so cutting the fraction changes nothing.
    constexpr double kLargest = std::numeric_limits<uint32_t>::max();
    limits.set_max_stall_ms(static_cast<uint32_t>(std::min(*max_stall_ms_, kLargest)));
  }
  limits.set_max_orders(max_orders_);
  limits.set_max_paths(max_paths_.value_or(0));
  limits.set_max_callbacks(max_callbacks_);
  limits.set_ignore_clock_values(ignore_clock_values_);
  limits.set_time_limit_ms(time_limit_ms());
  return limits;
}

absl::Status SubjectCommand::RefuseToOverwriteInput(const std::string& output,
                                                    const files::SubjectMessage& subject) const {
  const auto is_output = [&output](const std::string& path) {
    std::error_code missing;
    return std::filesystem::equivalent(path, output, missing);
  };
  if (is_output(path_)) {
    return absl::InvalidArgumentError(absl::StrCat(output, " is the input; write to another file"));
  }
  const auto* script = std::get_if<v1::Script>(&subject);
  if (script == nullptr || std::ranges::none_of(script->files(), [&](const auto& file) {
        return is_output(file.first);
      })) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      output, " is an input of ", base::DisplayName(path_), "; write to another file"));
}

std::vector<std::string> SubjectCommand::InputWords() const {
  const bool is_like_flag = path_.starts_with('-') && path_ != base::kStandardInput;
  std::vector<std::string> words = {is_like_flag ? "./" + path_ : path_};
  const auto add = [&words](const char* flag, std::string value) {
    words.insert(words.end(), {flag, std::move(value)});
  };
  if (!format_.empty()) add("--format", format_);
  for (const std::string& file : data_files_) add("--file", file);
  for (const std::string& each : env_) add("--env", each.substr(0, each.find('=')) + "=VALUE");
  for (const std::string& click : clicks_) add("--click", click);
  if (io_latency_ms_ != 0) add("--io-latency", base::ToJson(io_latency_ms_));
  if (!arguments_.empty()) words.emplace_back("--");
  words.insert(words.end(), arguments_.begin(), arguments_.end());
  return words;
}

absl::StatusOr<files::SubjectMessage> SubjectCommand::ReadSubject() const {
  absl::StatusOr<files::SubjectMessage> file = files::ReadSubjectFile(path_, format_);
  if (!file.ok() && format_.empty() && MayBeScript(path_)) {
    return absl::UnimplementedError(file.status().message());
  }
  ASSIGN_OR_RETURN(files::SubjectMessage subject, std::move(file));
  auto* script = std::get_if<v1::Script>(&subject);
  if (script == nullptr) {
    // As a failed export leaves it.
    if (std::get<v1::Program>(subject).main().empty()) {
      PrintWarnings(
          std::array{base::DisplayName(path_) + " has nothing in `main`, so nothing runs"});
    }
    if (arguments_.empty() && env_.empty() && data_files_.empty() && clicks_.empty() &&
        io_latency_ms_ == 0) {
      return subject;
    }
    return absl::InvalidArgumentError(absl::StrCat(
        base::DisplayName(path_), " is a program; only a script takes arguments, --env, ",
        "--file, --click and --io-latency"));
  }
  if (const auto entry = script->files().find(script->entry());
      entry != script->files().end() &&
      absl::StripAsciiWhitespace(base::WithoutByteOrderMark(entry->second)).empty()) {
    PrintWarnings(std::array{base::DisplayName(path_) + " is empty, so nothing runs"});
  }
  script->mutable_argv()->Assign(arguments_.begin(), arguments_.end());
  script->set_io_latency_ms(io_latency_ms_);
  for (const std::string& variable : env_) {
    if (!absl::StrContains(variable, '=')) {
      return absl::InvalidArgumentError("--env takes NAME=VALUE, not '" + variable + "'");
    }
    const std::pair<std::string, std::string> pair =
        absl::StrSplit(variable, absl::MaxSplits('=', 1));
    (*script->mutable_env())[pair.first] = pair.second;
  }
  for (const std::string& click : clicks_) {
    const absl::StatusOr<v1::UserEvent> event = files::ParseClick(click);
    if (!event.ok())
      return absl::InvalidArgumentError(absl::StrCat("--click: ", event.status().message()));
    *script->add_user_events() = *event;
  }
  for (const std::string& path : data_files_) {
    RETURN_IF_ERROR(files::AddDataFiles(path, *script));
  }
  return subject;
}

absl::StatusOr<RealRunFlags> SubjectCommand::real_run_flags() const {
  if (is_program_ || profile() == "browser") {
    return absl::InvalidArgumentError("--node is for Node's scripts, not for a program or a page");
  }
  if (!IsRegularFile(path_) || !format_.empty()) {
    return absl::InvalidArgumentError(
        "--node needs a file that Node can open and knows by its name; save the script as one");
  }
  return RealRunFlags{.script = path_,
                      .arguments = arguments_,
                      .env = env_,
                      .timeout_seconds = timeout_seconds_,
                      .max_stall_ms = max_stall_ms_,
                      .max_runs = max_paths_,
                      .max_orders = max_orders_};
}

absl::StatusOr<int> SubjectCommand::RunWithoutModel(const absl::Status& refusal) {
  if (profile() == "browser") return refusal;
  return absl::Status(
      refusal.code(),
      absl::StrCat(refusal.message(),
                   "\nTo run it on a real Node instead, use 'tickwise explore FILE --node PATH'."));
}

absl::StatusOr<int> SubjectCommand::Run() {
  // The service would take 0 to mean its default.
  if (timeout_seconds_ == 0.0 || max_orders_ == 0 || max_paths_ == 0u) {
    return absl::InvalidArgumentError("--timeout, --max-orders and --max-paths must be above 0");
  }
  const absl::StatusOr<files::SubjectMessage> subject = ReadSubject();
  if (absl::IsUnimplemented(subject.status())) return RunWithoutModel(subject.status());
  RETURN_IF_ERROR(subject.status());
  const auto* script = std::get_if<v1::Script>(&*subject);
  is_program_ = script == nullptr;
  ASSIGN_OR_RETURN(const Connection connection, connection_.Connect(!is_program_));

  absl::StatusOr<int> exit_code = RunOn(*subject, connection.client);
  if (script != nullptr && IsRefusalOf(*script, exit_code.status())) {
    return RunWithoutModel(exit_code.status());
  }
  // The service names the field of a program, but cannot know its file.
  const std::string_view message = exit_code.status().message();
  if (absl::StartsWith(message, "program.")) {
    return absl::InvalidArgumentError(absl::StrCat(base::DisplayName(path_), ": ", message));
  }
  return exit_code;
}

}  // namespace tickwise::cli
