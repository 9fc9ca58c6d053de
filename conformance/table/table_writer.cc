#include "conformance/table/table_writer.h"

#include <algorithm>
#include <map>
#include <utility>
#include <variant>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "google/protobuf/util/json_util.h"
#include "yaml-cpp/yaml.h"

namespace tickwise::conformance {
namespace {

// Lists as blocks, and each operation's arguments on its line.
void EmitProgramNode(YAML::Emitter& out, const YAML::Node& node, bool in_list) {
  if (node.IsScalar()) {
    out << node.Scalar();
  } else if (node.IsSequence()) {
    out << YAML::BeginSeq;
    for (const YAML::Node& element : node) EmitProgramNode(out, element, true);
    out << YAML::EndSeq;
  } else {
    if (!in_list) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& entry : node) {
      out << entry.first.Scalar();
      if (entry.first.Scalar() == "kind") {
        out << absl::AsciiStrToLower(absl::StripPrefix(entry.second.Scalar(), "IO_KIND_"));
      } else {
        EmitProgramNode(out, entry.second, false);
      }
    }
    out << YAML::EndMap;
  }
}

void EmitProgram(YAML::Emitter& out, const v1::Program& program) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  CHECK_OK(google::protobuf::util::MessageToJsonString(program, &json, options));
  out << "program";
  EmitProgramNode(out, YAML::Load(json), true);
}

// As a `|` block where that reads back the same.
void EmitSource(YAML::Emitter& out, const std::string& source) {
  YAML::Emitter trial;
  trial << YAML::BeginMap << "a" << YAML::Literal << source << "b" << "" << YAML::EndMap;
  bool survives = false;
  try {
    survives = YAML::Load(trial.c_str())["a"].Scalar() == source;
  } catch (const YAML::Exception&) {
    survives = false;
  }
  out << (survives ? YAML::Literal : YAML::DoubleQuoted) << source;
}

void EmitScript(YAML::Emitter& out, const v1::Script& script) {
  std::map<std::string, std::string> files(script.files().begin(), script.files().end());
  if (script.entry() != kDefaultEntry) out << "entry" << script.entry();
  out << "script";
  EmitSource(out, files.extract(script.entry()).mapped());
  if (!script.user_events().empty()) {
    out << "clicks" << YAML::Flow << YAML::BeginSeq;
    for (const v1::UserEvent& click : script.user_events()) {
      out << absl::StrCat(click.target(), "@", click.time_ms());
    }
    out << YAML::EndSeq;
  }
  if (files.empty()) return;
  out << "files" << YAML::BeginMap;
  for (const auto& [path, content] : files) EmitSource(out << path, content);
  out << YAML::EndMap;
}

void EmitOrder(YAML::Emitter& out, const Order& order) {
  if (order.exit_code != 0) out << YAML::Flow << YAML::BeginMap << "lines";
  out << YAML::Flow << order.lines;
  if (order.exit_code != 0) out << "exit_code" << order.exit_code << YAML::EndMap;
}

struct ExpectationGroup {
  const Expectation* expectation;
  std::vector<std::string> ranges;
};

std::vector<ExpectationGroup> GroupByProfile(const Case& entry,
                                             const std::vector<std::string>& profiles) {
  const auto same = [](const Expectation& a, const Expectation& b) {
    return a.partial == b.partial && a.inexact == b.inexact && a.schedules == b.schedules &&
           std::ranges::is_permutation(a.orders, b.orders);
  };
  std::vector<ExpectationGroup> groups;
  for (size_t first = 0, end = 0; first < profiles.size(); first = end) {
    end = first + 1;
    if (!entry.expectations.contains(profiles[first])) continue;
    const Expectation& expectation = entry.expectations.at(profiles[first]);
    while (end < profiles.size() && profiles[end].starts_with("node") &&
           entry.expectations.contains(profiles[end]) &&
           same(entry.expectations.at(profiles[end]), expectation)) {
      ++end;
    }
    auto group = std::ranges::find_if(groups, [&](const ExpectationGroup& other) {
      return same(*other.expectation, expectation);
    });
    if (group == groups.end()) group = groups.insert(group, {&expectation, {}});
    const bool is_open = profiles[end - 1].starts_with("node") &&
                         (end == profiles.size() || !profiles[end].starts_with("node"));
    std::string& range = group->ranges.emplace_back(profiles[first]);
    if (is_open || end > first + 1) absl::StrAppend(&range, "..", is_open ? "" : profiles[end - 1]);
  }
  return groups;
}

void EmitCase(YAML::Emitter& out, const Case& entry, const std::vector<std::string>& profiles) {
  out << YAML::BeginMap << "name" << entry.short_name << "rule" << entry.rule;
  if (!entry.standard.empty()) out << "standard" << entry.standard;
  if (entry.unmodelled) out << "unmodelled" << true;
  if (!entry.needs.empty()) out << "needs" << YAML::Flow << entry.needs;
  if (const auto* program = std::get_if<v1::Program>(&entry.subject)) {
    EmitProgram(out, *program);
  } else {
    EmitScript(out, std::get<v1::Script>(entry.subject));
  }
  if (!entry.times_ms.empty()) out << "times_ms" << YAML::Flow << entry.times_ms;
  out << "expect" << YAML::BeginSeq;
  for (const auto& [expectation, ranges] : GroupByProfile(entry, profiles)) {
    out << YAML::BeginMap << "profiles";
    if (ranges.size() == 1) {
      out << ranges.front();
    } else {
      out << YAML::Flow << ranges;
    }
    if (expectation->partial) out << "partial" << true;
    if (expectation->inexact) out << "inexact" << true;
    if (expectation->schedules > 0) out << "schedules" << expectation->schedules;
    out << "orders" << YAML::BeginSeq;
    for (const Order& order : expectation->orders) EmitOrder(out, order);
    out << YAML::EndSeq << YAML::EndMap;
  }
  out << YAML::EndSeq << YAML::EndMap;
}

}  // namespace

std::string FormatTable(const std::vector<Case>& cases, const std::vector<std::string>& profiles) {
  CHECK(!cases.empty());
  YAML::Emitter out;
  out << YAML::BeginMap << "version" << kTableVersion << "topic" << cases.front().topic;
  out << "cases" << YAML::BeginSeq;
  for (const Case& entry : cases) {
    if (&entry != &cases.front()) out << YAML::Newline;
    EmitCase(out, entry, profiles);
  }
  out << YAML::EndSeq << YAML::EndMap;
  CHECK(out.good()) << out.GetLastError();
  return absl::StrCat(out.c_str(), "\n");
}

}  // namespace tickwise::conformance
