#include "base/junit.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/text.h"
#include "pugixml.hpp"

namespace tickwise::base {
namespace {

// XML has no way to write control characters, U+FFFE, U+FFFF and bytes that are not UTF-8.
std::string Line(std::string_view bytes) {
  return absl::StrReplaceAll(Printable(ToUtf8(bytes)),
                             {{"\xef\xbf\xbe", "\\ufffe"}, {"\xef\xbf\xbf", "\\uffff"}});
}

std::string Lines(std::string_view bytes) {
  std::string text;
  for (const std::string& line : SplitLines(bytes)) text += Line(line) + "\n";
  return text;
}

std::string Seconds(absl::Duration time) {
  return absl::StrFormat("%.3f", absl::ToDoubleSeconds(time));
}

void AddCase(pugi::xml_node suite, const JunitCase& test) {
  pugi::xml_node element = suite.append_child("testcase");
  element.append_attribute("name") = Line(test.name).c_str();
  element.append_attribute("classname") = Line(test.class_name).c_str();
  element.append_attribute("time") = Seconds(test.time).c_str();
  if (test.outcome.empty()) return;
  pugi::xml_node outcome = element.append_child(std::string(test.outcome).c_str());
  outcome.append_attribute("message") = Line(test.message).c_str();
  if (test.outcome == "skipped") return;
  outcome.append_attribute("type") = Line(test.type).c_str();
  outcome.text() = Lines(test.details).c_str();
}

void AddSuite(pugi::xml_node root, const JunitSuite& suite, int id) {
  pugi::xml_node element = root.append_child("testsuite");
  element.append_child("properties");
  absl::Duration time;
  for (const JunitCase& test : suite.cases) {
    AddCase(element, test);
    time += test.time;
  }
  element.append_child("system-out").text() = Lines(suite.notes).c_str();
  element.append_child("system-err");

  const auto count = [&](std::string_view outcome) {
    return std::ranges::count(suite.cases, outcome, &JunitCase::outcome);
  };
  element.append_attribute("name") = Line(suite.name).c_str();
  element.append_attribute("package") = "tickwise";
  element.append_attribute("id") = id;
  element.append_attribute("hostname") = "localhost";
  element.append_attribute("timestamp") =
      absl::FormatTime("%Y-%m-%dT%H:%M:%S", absl::Now(), absl::UTCTimeZone()).c_str();
  element.append_attribute("tests") = suite.cases.size();
  element.append_attribute("failures") = count("failure");
  element.append_attribute("errors") = count("error");
  element.append_attribute("skipped") = count("skipped");
  element.append_attribute("time") = Seconds(time).c_str();
}

}  // namespace

std::string JunitXml(const std::vector<JunitSuite>& suites) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  int id = 0;
  for (const JunitSuite& suite : suites) AddSuite(root, suite, id++);
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace tickwise::base
