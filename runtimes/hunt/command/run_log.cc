#include "runtimes/hunt/command/run_log.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text.h"
#include "nlohmann/json.hpp"

namespace tickwise::hunt {
namespace {

using Json = nlohmann::json;

constexpr size_t kLongestMessage = 200;

TestKey KeyOf(const Json& entry) { return {entry.value("file", ""), entry.value("name", "")}; }

Point PointOf(const Json& entry) {
  return {.id = entry.value("id", ""),
          .kind = PointKindNamed(entry.value("kind", "")).value_or(PointKind::kCallback),
          .owner = KeyOf(entry.at("owner")),
          .type = entry.value("type", ""),
          .file = entry.value("file", ""),
          .line = entry.value("line", 0),
          .nth = entry.value("nth", 1),
          .call = entry.value("call", 0)};
}

class LogReader {
 public:
  void Read(const Json& entry) {
    const std::string event = entry.value("event", "");
    if (event == "point") {
      record_.points.push_back(PointOf(entry));
    } else if (event == "reached") {
      record_.reached.insert(entry.value("id", ""));
    } else if (event == "held") {
      record_.held.insert(entry.value("thing", ""));
    } else {
      ReadTestEvent(event, entry);
    }
  }

  RunRecord Finish(const Ending& ending) {
    for (const auto& [test, starts] : running_) {
      if (starts == 0) continue;
      const std::string_view how = ending.hung ? "it never ends" : "its process ended in it";
      Fail(record_.results[test], absl::StrCat(how, ": ", ending.message)).hangs = ending.hung;
    }
    // A runner can be told to overlook some failures, and then so do its users.
    if (!ending.failed) {
      for (auto& [test, result] : record_.results) result.failed = false;
    }
    DropEchoes();
    const bool explained =
        std::ranges::any_of(record_.results, [](const auto& entry) { return entry.second.failed; });
    if (ending.failed && !explained && (ending.hung || !ending.partial)) {
      Fail(record_.results[{}], ending.message).hangs = ending.hung;
    } else if (!has_runner_) {
      record_.results[{}] = {};
    }
    return std::move(record_);
  }

 private:
  void ReadTestEvent(std::string_view event, const Json& entry) {
    const TestKey test = KeyOf(entry);
    has_runner_ = true;
    record_.span.on_clock =
        std::max(record_.span.on_clock, absl::Milliseconds(entry.value("at", 0.0)));
    TestResult& result = record_.results[test];
    result.file = entry.value("placeFile", test.file);
    result.line = entry.value("line", 0);
    if (event == "started") {
      ++running_[test];
      return;
    }
    const std::string outcome = entry.value("outcome", "failed");
    if (event == "ended") {
      --running_[test];
      ran_.insert(test);
      result.ms = entry.value("ms", 0.0);
    }
    if (outcome == "failed" && !result.failed) {
      Fail(result, entry.value("message", "")).timed_out = entry.value("timedOut", false);
    }
    if (outcome == "skipped" && !result.failed) record_.results.erase(test);
  }

  TestResult& Fail(TestResult& result, std::string message) {
    if (std::exchange(result.failed, true)) return result;
    result.message = std::move(message);
    result.order = failures_++;
    return result;
  }

  // Leaves a suite or a file in only if it failed, and a file only if nothing in it did.
  void DropEchoes() {
    std::set<std::string> files_explained;
    for (const auto& [test, result] : record_.results) {
      if (result.failed && !test.name.empty()) files_explained.insert(test.file);
    }
    std::erase_if(record_.results, [&](const auto& entry) {
      const auto& [test, result] = entry;
      if (!result.failed) return !ran_.contains(test);
      return test.name.empty() && files_explained.contains(test.file);
    });
  }

  RunRecord record_;
  // A command can run one test twice, as in two environments.
  std::map<TestKey, int> running_;
  std::set<TestKey> ran_;
  bool has_runner_ = false;
  int failures_ = 0;
};

std::vector<std::string> PlainLines(std::string_view output) {
  static const std::regex colour("\x1b\\[[0-9;]*m");
  std::vector<std::string> lines;
  for (const std::string_view line : absl::StrSplit(output, '\n', absl::SkipWhitespace())) {
    const std::string text = base::ToUtf8(absl::StripAsciiWhitespace(line), kLongestMessage);
    lines.push_back(std::regex_replace(text, colour, ""));
  }
  return lines;
}

}  // namespace

RunRecord ReadRunLog(std::string_view log, const Ending& ending) {
  LogReader reader;
  for (const std::string_view line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    const Json entry = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (entry.is_object()) reader.Read(entry);
  }
  return reader.Finish(ending);
}

std::string FailureLine(std::string_view err, std::string_view out) {
  static const std::regex error(R"(^(\w*Error( \[\w+\])?: |not ok ))");
  const std::vector<std::string> err_lines = PlainLines(err);
  for (const std::vector<std::string>& lines : {err_lines, PlainLines(out)}) {
    const auto found = std::ranges::find_if(
        lines, [](const std::string& line) { return std::regex_search(line, error); });
    if (found == lines.end()) continue;
    // `assert` puts the values on the line after.
    const bool goes_on = found->ends_with(':') && found + 1 != lines.end();
    return goes_on ? absl::StrCat(*found, " ", found[1]) : *found;
  }
  return err_lines.empty() ? "" : err_lines.back();
}

}  // namespace tickwise::hunt
