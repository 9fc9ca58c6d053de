#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/text.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"
#include "utf8_validity.h"

namespace tickwise::conformance {
namespace {

// Of printable text. XML has no way to write U+FFFE, U+FFFF and bytes that are not UTF-8.
std::string XmlText(std::string_view bytes) {
  std::string text(bytes);
  for (size_t at = 0; at < text.size(); ++at) {
    at += utf8_range::SpanStructurallyValid(std::string_view(text).substr(at));
    if (at < text.size()) text[at] = '?';
  }
  return absl::StrReplaceAll(text, {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"\xef\xbf\xbe", "\\ufffe"},
                                    {"\xef\xbf\xbf", "\\uffff"}});
}

std::string Attribute(std::string_view name, const absl::AlphaNum& value) {
  return absl::StrCat(" ", name, "=\"", XmlText(base::Printable(value.Piece())), "\"");
}

std::string TimeAttribute(absl::Duration time) {
  return Attribute("time", absl::StrFormat("%.3f", absl::ToDoubleSeconds(time)));
}

// The element inside <testcase>, if any.
std::string_view VerdictElement(const CaseResult& result) {
  if (result.known_failing || result.finding.status == CaseStatus::kSkip) return "skipped";
  if (result.finding.status == CaseStatus::kPass) return "";
  return result.finding.status == CaseStatus::kFail ? "failure" : "error";
}

std::string TestCase(const CaseResult& result) {
  const std::string start = absl::StrCat(
      "    <testcase", Attribute("name", result.name),
      Attribute("classname", result.profile + "." + result.topic), TimeAttribute(result.elapsed));
  const std::string_view element = VerdictElement(result);
  if (element.empty()) return start + "/>\n";
  const std::string message =
      (result.known_failing ? "known to fail: " : "") + result.finding.message;
  const std::string rest =
      element == "skipped" ? "/>"
                           : absl::StrCat(Attribute("type", StatusName(result.finding.status)), ">",
                                          XmlText(Explanation(result, "")), "</", element, ">");
  return absl::StrCat(start, ">\n      <", element, Attribute("message", message), rest,
                      "\n    </testcase>\n");
}

std::string TestSuite(const std::string& name, int id, std::span<const CaseResult> results) {
  std::string cases;
  std::string notes;
  absl::Duration time;
  for (const CaseResult& result : results) {
    cases += TestCase(result);
    time += result.elapsed;
    if (result.finding.status == CaseStatus::kPass && !result.finding.message.empty()) {
      absl::StrAppend(&notes, base::Printable(result.name + ": " + result.finding.message), "\n");
    }
  }
  const auto count = [&](std::string_view element) {
    return std::ranges::count(results, element, VerdictElement);
  };
  const std::string now = absl::FormatTime("%Y-%m-%dT%H:%M:%S", absl::Now(), absl::UTCTimeZone());
  return absl::StrCat("  <testsuite", Attribute("name", name), Attribute("package", "tickwise"),
                      Attribute("id", id), Attribute("hostname", "localhost"),
                      Attribute("timestamp", now), Attribute("tests", results.size()),
                      Attribute("failures", count("failure")), Attribute("errors", count("error")),
                      Attribute("skipped", count("skipped")), TimeAttribute(time),
                      ">\n    <properties/>\n", cases, "    <system-out>", XmlText(notes),
                      "</system-out>\n    <system-err/>\n  </testsuite>\n");
}

}  // namespace

std::string FormatJunit(const Report& report) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  int id = 0;
  for (const auto column : Columns(report)) xml += TestSuite(column.front().Column(), id++, column);
  // So that a reader who sees only this file does not take the run for a pass.
  std::vector<CaseResult> problems;
  problems.reserve(report.problems.size());
  for (const std::string& problem : report.problems) {
    problems.push_back({.name = problem,
                        .topic = "run",
                        .rule = "The run as a whole must be sound.",
                        .location = "tickwise conform",
                        .profile = "tickwise",
                        .finding = {CaseStatus::kError, problem}});
  }
  if (!problems.empty()) xml += TestSuite("the run", id, problems);
  return xml + "</testsuites>\n";
}

}  // namespace tickwise::conformance
