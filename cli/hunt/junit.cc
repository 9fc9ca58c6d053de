#include <pugixml.hpp>
#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "cli/hunt/reports.h"
#include "cli/hunt/wording.h"

namespace tickwise::cli {
namespace {

using Verdict = HuntEntry::Verdict;

void Set(pugi::xml_node element, const char* attribute, const absl::AlphaNum& value) {
  element.append_attribute(attribute) = PlainText(value.Piece()).c_str();
}

pugi::xml_node AddCase(pugi::xml_node suite, const hunt::Test& test) {
  const pugi::xml_node element = suite.append_child("testcase");
  Set(element, "name", TestName(test));
  Set(element, "classname", test.file.empty() ? "command" : test.file);
  if (!test.file.empty()) Set(element, "file", test.file);
  if (test.line > 0) Set(element, "line", test.line);
  Set(element, "time", 0);
  return element;
}

void AddEntry(pugi::xml_node suite, const HuntEntry& entry) {
  pugi::xml_node test = AddCase(suite, entry.test);
  const std::string_view label = VerdictLabel(entry.verdict);
  const std::string details = absl::StrCat(entry.message, "\n", entry.reason, "\n", entry.command);
  if (entry.verdict == Verdict::kFlaky || entry.verdict == Verdict::kBroken) {
    const pugi::xml_node failure =
        test.append_child(entry.verdict == Verdict::kFlaky ? "failure" : "error");
    Set(failure, "message", entry.message);
    Set(failure, "type", label);
    failure.text() = details.c_str();
  } else {
    Set(test.append_child("skipped"), "message", absl::StrCat(label, ": ", entry.message));
    test.append_child("system-out").text() = details.c_str();
  }
}

}  // namespace

std::string HuntJunit(const hunt::Findings& findings) {
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  Set(declaration, "version", "1.0");
  Set(declaration, "encoding", "UTF-8");

  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  for (const HuntEntry& entry : HuntEntries(findings)) AddEntry(suite, entry);
  for (const hunt::Test& test : findings.steady) AddCase(suite, test);
  std::vector<std::string> notes = HuntNotes(findings);
  notes.push_back(HuntSummary(findings));
  suite.append_child("system-out").text() = absl::StrJoin(notes, "\n").c_str();

  Set(suite, "name", "tickwise hunt");
  Set(suite, "tests", suite.select_nodes("testcase").size());
  Set(suite, "failures", suite.select_nodes("testcase/failure").size());
  Set(suite, "errors", suite.select_nodes("testcase/error").size());
  Set(suite, "skipped", suite.select_nodes("testcase/skipped").size());
  Set(suite, "time", absl::StrFormat("%.3f", findings.seconds));
  Set(suite, "timestamp", absl::FormatTime("%Y-%m-%dT%H:%M:%S", absl::Now(), absl::UTCTimeZone()));

  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace tickwise::cli
