#include "conformance/table/table_reader.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "clients/cpp/files/typing_slips.h"
#include "clients/cpp/files/yaml_message.h"
#include "conformance/programs/program_printer.h"
#include "conformance/table/marks.h"
#include "yaml-cpp/yaml.h"

namespace tickwise::conformance {
namespace {

namespace fs = std::filesystem;

// Aliases let a small file stand for a huge table.
constexpr size_t kMaxTableBytes = base::kMaxFileBytes;
constexpr size_t kBytesPerValue = 32;

int LineOf(const YAML::Node& node) { return std::max(node.Mark().line, 0) + 1; }

// Keeps the first problem and reads on harmlessly, so that each rule is one line.
class TableParser {
 public:
  TableParser(const std::string& file, const TableOptions& options)
      : file_(file), options_(options) {}

  absl::StatusOr<std::vector<Case>> Parse(const YAML::Node& root) {
    const Fields table = Map(root, "a table", {"version", "topic", "cases"});
    if (table.contains("version") && Text(table.at("version")) != absl::StrCat(kTableVersion)) {
      Refuse(table.at("version"), "this Tickwise reads tables of version ", kTableVersion);
    }
    const std::string topic =
        table.contains("topic") ? Name(table.at("topic")) : fs::path(file_).stem().string();
    std::vector<Case> cases;
    for (const YAML::Node& node : List(Required(table, "cases", root), "case")) {
      if (status_.ok()) cases.push_back(ParseCase(node, topic));
    }
    RETURN_IF_ERROR(status_);
    return cases;
  }

 private:
  using Fields = std::map<std::string, YAML::Node>;

  template <typename... Pieces>
  void Refuse(const YAML::Node& node, const Pieces&... pieces) {
    status_.Update(base::ErrorAt(file_, LineOf(node), absl::StrCat(pieces...)));
  }

  // With no `known` names, any is allowed.
  Fields Map(const YAML::Node& node, std::string_view what,
             std::initializer_list<std::string_view> known = {}) {
    Fields fields;
    const std::string names = known.size() == 0 ? "" : "; it has: " + absl::StrJoin(known, ", ");
    if (!node.IsMap()) {
      Refuse(node, what, " must be `key: value` pairs", names);
      return fields;
    }
    for (const auto& entry : node) {
      const std::string key = Text(entry.first);
      if (known.size() > 0 && std::ranges::count(known, key) == 0) {
        Refuse(entry.first, "unknown field `", key, "` in ", what, names);
      } else if (entry.second.IsNull()) {
        Refuse(entry.first, "`", key, "` has no value");
      } else if (!fields.emplace(key, entry.second).second) {
        Refuse(entry.first, "`", key, "` is given twice");
      }
    }
    return fields;
  }

  YAML::Node Required(const Fields& fields, const std::string& key, const YAML::Node& parent) {
    if (fields.contains(key)) return fields.at(key);
    Refuse(parent, "`", key, "` is missing");
    return {};
  }

  std::vector<YAML::Node> List(const YAML::Node& node, std::string_view element) {
    if (node.IsSequence() && node.size() > 0) return {node.begin(), node.end()};
    Refuse(node, "expected a list with at least one ", element);
    return {};
  }

  std::string Text(const YAML::Node& node) {
    if (!node.IsScalar())
      Refuse(node, "expected text; quote it if it is null or holds `: ` or `[`");
    Spend(node, node.Scalar().size());
    return status_.ok() ? node.Scalar() : "";
  }

  void Spend(const YAML::Node& node, size_t bytes) {
    bytes_ += bytes + kBytesPerValue;
    if (bytes_ > kMaxTableBytes) Refuse(node, "the table is too large, counting its aliases");
  }

  std::string Name(const YAML::Node& node) {
    std::string name = Text(node);
    if (name.empty() || std::ranges::any_of(name, absl::ascii_iscntrl)) {
      Refuse(node, "a name must be one line of text");
    }
    return name;
  }

  int Number(const YAML::Node& node, int most) {
    int number = 0;
    if (!absl::SimpleAtoi(Text(node), &number) || number < 0 || number > most) {
      Refuse(node, "expected a whole number from 0 to ", most);
    }
    return number;
  }

  bool Flag(const YAML::Node& node) {
    bool flag = false;
    if (!YAML::convert<bool>::decode(node, flag)) Refuse(node, "expected true or false");
    return flag;
  }

  Case ParseCase(const YAML::Node& node, const std::string& topic) {
    const Fields fields = Map(node, "a case",
                              {"name", "rule", "program", "script", "entry", "files", "clicks",
                               "times_ms", "needs", "unmodelled", "standard", "expect"});
    Case result{
        .topic = topic,
        .short_name = Name(Required(fields, "name", node)),
        .rule = std::string(absl::StripAsciiWhitespace(Text(Required(fields, "rule", node)))),
        .location = absl::StrCat(file_, ":", LineOf(node))};
    if (fields.contains("program") == fields.contains("script")) {
      Refuse(node, "a case needs either `program` or `script`");
    } else if (fields.contains("script")) {
      result.subject = ParseScript(fields);
    } else if (fields.contains("entry") || fields.contains("files") || fields.contains("clicks")) {
      Refuse(node, "`entry`, `files` and `clicks` belong to a script");
    } else {
      result.subject = ParseProgram(fields.at("program"));
    }
    if (fields.contains("times_ms")) {
      for (const auto& [line, time] : Map(fields.at("times_ms"), "`times_ms`")) {
        result.times_ms[line] = Number(time, INT32_MAX);
      }
    }
    if (fields.contains("needs")) {
      for (const YAML::Node& need : List(fields.at("needs"), "name")) {
        result.needs.push_back(Text(need));
        if (!IsNameOfNeed(result.needs.back())) {
          Refuse(need, "a need is a name such as `Promise.any` or `node:stream.Readable.from`");
        }
      }
    }
    result.unmodelled = fields.contains("unmodelled") && Flag(fields.at("unmodelled"));
    if (result.unmodelled && fields.contains("program")) {
      Refuse(fields.at("unmodelled"), "only a script can be `unmodelled`");
    }
    if (fields.contains("expect") || !options_.orders_are_optional) {
      for (const YAML::Node& entry : List(Required(fields, "expect", node), "set of `orders`")) {
        if (status_.ok()) AddExpectation(entry, result);
      }
    }
    if (fields.contains("standard")) AddStandard(fields.at("standard"), result);
    return result;
  }

  void AddStandard(const YAML::Node& node, Case& result) {
    result.standard = Name(node);
    if (options_.orders_are_optional || !status_.ok()) return;
    const absl::StatusOr<Expectation> promised = PromisedOrders(result);
    if (promised.ok()) {
      result.expectations[kStandardProfile] = *promised;
    } else {
      Refuse(node, promised.status().message());
    }
  }

  v1::Program ParseProgram(const YAML::Node& node) {
    v1::Program program;
    status_.Update(files::YamlToMessage(node, file_, &program));
    Spend(node, program.SpaceUsedLong());
    const absl::Status printed = PrintProgram(program, "").status();
    if (!printed.ok()) Refuse(node, printed.message());
    return program;
  }

  v1::Script ParseScript(const Fields& fields) {
    v1::Script script;
    const auto add = [&](const std::string& path, const YAML::Node& content) {
      const fs::path normal = fs::path(path).lexically_normal();
      if (normal.is_absolute() || !normal.has_filename() || normal == "." ||
          *normal.begin() == "..") {
        Refuse(content, "`", path, "` must be a file's path inside the case's folder");
      } else if (!script.mutable_files()->emplace(normal.string(), Text(content)).second) {
        Refuse(content, "`", path, "` is given twice");
      }
      return normal.string();
    };
    script.set_entry(add(fields.contains("entry") ? Name(fields.at("entry")) : kDefaultEntry,
                         fields.at("script")));
    if (fields.contains("files")) {
      for (const auto& [path, content] : Map(fields.at("files"), "`files`")) add(path, content);
    }
    if (fields.contains("clicks")) {
      for (const YAML::Node& entry : List(fields.at("clicks"), "click")) {
        const absl::StatusOr<v1::UserEvent> click = files::ParseClick(Text(entry));
        if (click.ok()) {
          *script.add_user_events() = *click;
        } else {
          Refuse(entry, click.status().message());
        }
      }
    }
    return script;
  }

  void AddExpectation(const YAML::Node& node, Case& result) {
    const Fields fields = Map(node, "an entry of `expect`",
                              {"profiles", "partial", "inexact", "schedules", "orders"});
    const auto flag = [&](const char* key) { return fields.contains(key) && Flag(fields.at(key)); };
    Expectation expectation{.partial = flag("partial"), .inexact = flag("inexact")};
    if (result.unmodelled && (expectation.partial || expectation.inexact)) {
      Refuse(node, "no service judges an unmodelled case, so it cannot be `partial` or `inexact`");
    } else if (fields.contains("schedules") && !result.unmodelled && !expectation.partial) {
      Refuse(node, "`schedules` needs `partial: true`, or a case that is `unmodelled`");
    } else if (fields.contains("schedules") ||
               (result.unmodelled && !options_.orders_are_optional)) {
      expectation.schedules = Number(Required(fields, "schedules", node), INT32_MAX);
      if (expectation.schedules == 0) Refuse(node, "`schedules` must be at least 1");
    }
    if (fields.contains("orders") || !options_.orders_are_optional) {
      for (const YAML::Node& entry : List(Required(fields, "orders", node), "order")) {
        Order order = ParseOrder(entry);
        if (!status_.ok()) return;
        if (std::ranges::count(expectation.orders, order) > 0) {
          Refuse(entry, "this order is listed twice");
        }
        expectation.orders.push_back(std::move(order));
      }
    }
    for (const std::string& profile :
         fields.contains("profiles") ? ParseProfiles(fields.at("profiles")) : NodeProfiles()) {
      if (!result.expectations.emplace(profile, expectation).second) {
        Refuse(node, profile, " already has its orders in this case");
      }
    }
  }

  Order ParseOrder(const YAML::Node& node) {
    if (node.IsScalar()) Refuse(node, "an order is a list of lines, such as `- [a, b]`");
    if (node.IsSequence()) return {.lines = ParseLines(node)};
    const Fields fields = Map(node, "an order", {"lines", "exit_code"});
    return {ParseLines(Required(fields, "lines", node)),
            fields.contains("exit_code") ? Number(fields.at("exit_code"), 255) : 0};
  }

  std::vector<std::string> ParseLines(const YAML::Node& node) {
    std::vector<std::string> lines;
    if (!node.IsSequence()) Refuse(node, "`lines` must be a list");
    if (!status_.ok()) return lines;
    for (const YAML::Node& line : node) {
      lines.push_back(Text(line));
      if (absl::StrContains(lines.back(), '\n')) Refuse(line, "a line cannot hold a line break");
    }
    return lines;
  }

  std::vector<std::string> NodeProfiles() const {
    std::vector<std::string> names = options_.profiles;
    std::erase_if(names, [](const std::string& name) { return !name.starts_with("node"); });
    return names;
  }

  std::vector<std::string> ParseProfiles(const YAML::Node& node) {
    std::vector<std::string> names;
    for (const YAML::Node& entry : node.IsScalar() ? std::vector{node} : List(node, "profile")) {
      const std::vector<std::string> ends = absl::StrSplit(Text(entry), absl::MaxSplits("..", 1));
      const std::vector<std::string> known = ends.size() == 1 ? options_.profiles : NodeProfiles();
      const auto find = [&](std::string_view end, auto if_open) {
        const std::string_view name = absl::StripAsciiWhitespace(end);
        return name.empty() && ends.size() == 2 ? if_open : std::ranges::find(known, name);
      };
      const auto first = find(ends.front(), known.begin());
      const auto last = find(ends.back(), known.end() - (known.empty() ? 0 : 1));
      if (first > last || last == known.end()) {
        Refuse(entry, "`", entry.Scalar(), "` is neither a profile nor a range such as ",
               "node12..node18; the profiles are ", absl::StrJoin(options_.profiles, ", "));
        break;
      }
      names.insert(names.end(), first, last + 1);
    }
    return names;
  }

  const std::string& file_;
  const TableOptions& options_;
  size_t bytes_ = 0;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::vector<Case>> ParseTable(const std::string& text, const std::string& file,
                                             const TableOptions& options) {
  const absl::StatusOr<YAML::Node> root = files::ParseYaml(text, file);
  absl::StatusOr<std::vector<Case>> cases =
      root.ok() ? TableParser(file, options).Parse(*root) : root.status();
  if (cases.ok()) return cases;
  return files::WithLikelySlip(cases.status(), text, file, /*is_yaml=*/true);
}

}  // namespace tickwise::conformance
