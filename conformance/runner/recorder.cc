#include "conformance/runner/recorder.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "clients/cpp/files/subject_file.h"
#include "conformance/table/marks.h"
#include "conformance/table/table_reader.h"
#include "conformance/testees/evidence.h"
#include "engine/node/profile.h"

namespace tickwise::conformance {
namespace {

namespace fs = std::filesystem;

// Paths from the lowest folder that holds all the files, and contents as a table can hold them.
absl::StatusOr<v1::Script> AsTableScript(const v1::Script& script) {
  const auto absolute = [](const std::string& path) {
    return fs::absolute(path).lexically_normal();
  };
  fs::path root = absolute(script.entry()).parent_path();
  for (const auto& [path, content] : script.files()) {
    while (*absolute(path).lexically_relative(root).begin() == "..") root = root.parent_path();
  }
  v1::Script result;
  result.set_entry(absolute(script.entry()).lexically_relative(root).string());
  for (const auto& [path, content] : script.files()) {
    ASSIGN_OR_RETURN(std::string text, base::CleanText(content, path));
    (*result.mutable_files())[absolute(path).lexically_relative(root).string()] = std::move(text);
  }
  return result;
}

absl::StatusOr<Case> CaseOfFile(const std::string& path) {
  ASSIGN_OR_RETURN(files::SubjectMessage subject, files::ReadSubjectFile(path));
  Case entry{.topic = "recorded",
             .short_name = fs::path(path).stem().string(),
             .rule = "It prints an order that it printed when it was recorded.",
             .location = path,
             .subject = subject};
  if (const auto* original = std::get_if<v1::Script>(&subject)) {
    ASSIGN_OR_RETURN(const v1::Script script, AsTableScript(*original));
    std::string_view source = script.files().at(script.entry());
    if (absl::ConsumePrefix(&source, "//")) {
      entry.rule = absl::StripAsciiWhitespace(source.substr(0, source.find('\n')));
    }
    entry.subject = script;
  }
  return entry;
}

// Tables name no variants.
std::string TableProfileOf(const Model& model) {
  return std::string(engine::ListedProfileOf(model.profile()));
}

// A table holds only what a profile's own runtime printed.
absl::Status CheckMayRecord(const Contender& recorder) {
  const auto& [runtime, model] = recorder;
  if (model.profile().starts_with("node") ? runtime.info.IsNode()
                                          : model.profile() == "browser" && runtime.browser) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("--record: ", runtime.name, " cannot record the orders of ", model.profile(),
                   "; a real Node records a Node's profile, and Chromium the browser's"));
}

absl::Status CheckIsText(const Expectation& expectation) {
  for (const Order& order : expectation.orders) {
    for (const std::string& line : order.lines) {
      RETURN_IF_ERROR(base::CleanText(line, "its output").status());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Case>> LoadCasesToRecord(const std::vector<std::string>& paths,
                                                    const std::vector<std::string>& profiles) {
  if (paths.empty()) return absl::InvalidArgumentError("--record needs a script, program or table");
  std::vector<Case> cases;
  std::string topic = "recorded";
  for (const std::string& path : paths) {
    if (IsTableFile(path)) {
      ASSIGN_OR_RETURN(const std::vector<Case> table,
                       LoadTables({path}, {.profiles = profiles, .orders_are_optional = true}));
      topic = table.front().topic;
      cases.insert(cases.end(), table.begin(), table.end());
    } else {
      ASSIGN_OR_RETURN(Case entry, CaseOfFile(path));
      cases.push_back(std::move(entry));
    }
  }
  std::set<std::string> names;
  for (Case& entry : cases) {
    entry.topic = topic;
    if (!names.insert(entry.short_name).second) {
      return absl::InvalidArgumentError(
          absl::StrCat(entry.location, ": two cases would be named ", entry.short_name));
    }
  }
  return cases;
}

absl::StatusOr<std::vector<std::string>> RecordCases(std::vector<Case>& cases,
                                                     const std::vector<Contender>& recorders,
                                                     const RunnerOptions& options) {
  std::set<std::string> profiles;
  for (const Contender& recorder : recorders) {
    RETURN_IF_ERROR(CheckMayRecord(recorder));
    if (!profiles.insert(TableProfileOf(recorder.model)).second) {
      return absl::InvalidArgumentError("two runtimes would record " +
                                        TableProfileOf(recorder.model));
    }
  }
  std::vector<absl::StatusOr<Recording>> recordings(cases.size() * recorders.size(),
                                                    absl::UnimplementedError(""));
  RunInParallel(recordings.size(), options, [&](size_t index) {
    const Case& entry = cases[index / recorders.size()];
    const auto& [runtime, model] = recorders[index % recorders.size()];
    if (entry.expectations.empty() || entry.expectations.contains(TableProfileOf(model))) {
      recordings[index] = RecordOrders(entry, runtime, model);
    }
  });
  if (options.interrupted()) return absl::CancelledError("the recording was interrupted");

  std::vector<std::string> notes;
  for (size_t index = 0; index < recordings.size(); ++index) {
    Case& entry = cases[index / recorders.size()];
    const std::string profile = TableProfileOf(recorders[index % recorders.size()].model);
    const std::string where = absl::StrCat(entry.short_name, " on ", profile);
    const absl::StatusOr<Recording>& recording = recordings[index];
    const absl::Status status =
        recording.ok() ? CheckIsText(recording->expectation) : recording.status();
    if (status.ok()) {
      entry.expectations[profile].orders = recording->expectation.orders;
      entry.expectations[profile].partial = recording->expectation.partial;
      entry.expectations[profile].schedules = recording->expectation.schedules;
      for (const std::string& note : recording->notes) {
        notes.push_back(
            absl::StrCat(where, entry.unmodelled ? " depends on timing: " : " is partial: ", note));
      }
    } else if (!absl::IsUnimplemented(status)) {
      return absl::Status(status.code(), absl::StrCat(where, ": ", status.message()));
    } else if (!status.message().empty()) {
      notes.push_back(absl::StrCat(where, " is left out: ", status.message()));
    }
  }
  for (Case& entry : cases) {
    std::erase_if(entry.expectations, [](const auto& pair) { return pair.second.orders.empty(); });
    if (entry.expectations.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(entry.location, ": no runtime could record ", entry.short_name));
    }
    // The table is still worth having, though it will not load until this is put right.
    if (const absl::Status status = PromisedOrders(entry).status();
        !entry.standard.empty() && !status.ok()) {
      notes.push_back(absl::StrCat(entry.short_name, " must lose `standard`: ", status.message()));
    }
  }
  return notes;
}

}  // namespace tickwise::conformance
