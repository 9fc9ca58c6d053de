#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"
#include "conformance/reports/page_style.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

// Of a long order, those on each side of the first difference.
constexpr size_t kContextLines = 20;
constexpr size_t kMostBytesInLine = 500;

std::string Text(std::string_view text) {
  return absl::StrReplaceAll(base::ToUtf8(base::Printable(text)),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string Preformatted(std::string_view text) {
  std::string html = "<pre>";
  for (const std::string& line : base::SplitLines(text)) absl::StrAppend(&html, Text(line), "\n");
  return html + "</pre>";
}

// The exit follows the last line.
std::string LineCell(const Order& order, size_t row) {
  if (row < order.lines.size()) {
    return "<td>" + Text(base::ToUtf8(order.lines[row], kMostBytesInLine));
  }
  return row == order.lines.size() ? absl::StrCat("<td class=exit>exit ", order.exit_code) : "<td>";
}

std::string BothOrders(const CaseResult& result) {
  const auto& [expected, actual] = *result.finding.comparison;
  const size_t difference =
      std::ranges::mismatch(expected.lines, actual.lines).in1 - expected.lines.begin();
  const size_t last = std::max(expected.lines.size(), actual.lines.size());
  std::string html = absl::StrCat("<table class=orders><tr><th><th>Expected on ",
                                  Text(result.profile), "<th>", Text(result.testee));
  for (size_t row = difference - std::min(difference, kContextLines);
       row <= std::min(last, difference + kContextLines); ++row) {
    absl::StrAppend(&html, row == difference ? "<tr class=first-difference>" : "<tr>", "<th>",
                    row + 1, LineCell(expected, row), LineCell(actual, row));
  }
  if (last > difference + kContextLines) html += "<tr><th>…<td><td>";
  return html + "</table>";
}

std::string CaseArticle(const CaseResult& result) {
  const Finding& finding = result.finding;
  std::string html =
      absl::StrCat("<article><h4><span class=\"status ", StatusName(finding.status), "\">",
                   StatusWords(result), "</span> ", Text(result.name), "</h4><p>",
                   Text(result.rule), "<p class=note>", Text(finding.message));
  if (!result.WentWrong()) return html + "</article>\n";
  absl::StrAppend(&html, "<div class=sides><div>",
                  Preformatted(finding.script.empty() ? result.source : finding.script),
                  "<p class=note>", Text(result.location), "</div><div>");
  if (finding.comparison) html += BothOrders(result);
  if (!finding.details.empty()) {
    absl::StrAppend(&html, finding.comparison ? "<details>" : "<details open>",
                    "<summary>Details</summary>", Preformatted(finding.details), "</details>");
  }
  return html + "</div></div></article>\n";
}

class Page {
 public:
  explicit Page(const Report& report) : report_(report), columns_(Columns(report)) {
    for (const CaseResult& result : report.results) {
      if (std::ranges::count(topics_, result.topic) == 0) topics_.push_back(result.topic);
    }
    std::ranges::sort(topics_);
  }

  std::string Html() const {
    std::string html = absl::StrCat(
        "<!doctype html><html lang=en><meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width\">\n"
        "<meta http-equiv=Content-Security-Policy "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<title>Callback order: conformance</title><style>",
        PageStyle().front().contents, "</style>\n<h1>Callback order: conformance</h1>\n");
    for (const std::string& problem : report_.problems) {
      absl::StrAppend(&html, "<p class=problem>", Text(problem), "\n");
    }
    if (report_.has_baseline) absl::StrAppend(&html, "<p>", Text(ChangeSummary(report_)), "\n");
    html += Matrix();
    for (size_t column = 0; column < columns_.size(); ++column) html += Section(column);
    return html;
  }

 private:
  // Anchors hold only numbers, so that no name needs quoting in a link.
  static std::string Anchor(size_t column, size_t topic) {
    return absl::StrCat("testee-", column + 1, "-topic-", topic + 1);
  }

  std::vector<const CaseResult*> Listed(size_t column, size_t topic) const {
    std::vector<const CaseResult*> listed;
    for (const CaseResult& result : columns_[column]) {
      if (result.topic == topics_[topic] && IsListed(result)) listed.push_back(&result);
    }
    return listed;
  }

  static std::string Cell(const Tally& tally, const std::string& anchor) {
    if (tally.judged() == 0) return "<td class=none>–";
    const std::string score = absl::StrCat(tally.pass, "/", tally.judged());
    return absl::StrCat(
        tally.pass == tally.judged() ? "<td class=pass>" : "<td class=fail>",
        anchor.empty() ? score : absl::StrCat("<a href=\"#", anchor, "\">", score, "</a>"));
  }

  std::string Matrix() const {
    std::string html =
        "<p class=note>Cases passed, of those judged. A link leads to the cases.\n"
        "<div class=wide><table class=matrix><tr><th>Topic";
    std::string all = "<tr class=total><th>All";
    std::string skipped = "<tr><th>Skipped";
    for (size_t i = 0; i < columns_.size(); ++i) {
      absl::StrAppend(&html, "<th><a href=\"#testee-", i + 1, "\">", Text(columns_[i][0].testee),
                      "</a><small>as ", Text(columns_[i][0].profile), "</small>");
      all += Cell(TallyOf(columns_[i]), "");
      absl::StrAppend(&skipped, "<td class=none>", TallyOf(columns_[i]).skip);
    }
    const std::map<std::string, std::vector<Tally>> tallies = TalliesByTopic(columns_);
    for (size_t topic = 0; topic < topics_.size(); ++topic) {
      if (!tallies.contains(topics_[topic])) continue;
      absl::StrAppend(&html, "\n<tr><th>", Text(topics_[topic]));
      for (size_t i = 0; i < columns_.size(); ++i) {
        html +=
            Cell(tallies.at(topics_[topic])[i], Listed(i, topic).empty() ? "" : Anchor(i, topic));
      }
    }
    return absl::StrCat(html, all, skipped, "</table></div>\n");
  }

  std::string Section(size_t column) const {
    std::string html =
        absl::StrCat("<h2 id=testee-", column + 1, ">", Text(columns_[column].front().Column()),
                     "</h2><p class=note>", TallyWords(TallyOf(columns_[column])), "\n");
    if (const std::vector<MissingName> names = MissingNames(columns_[column]); !names.empty()) {
      absl::StrAppend(&html, "<details><summary>It lacks ", base::Count(names.size(), "name"),
                      " that cases need</summary><table class=matrix><tr><th>Missing<th>Cases"
                      "<th>That lack nothing else");
      for (const auto& [name, cases, alone] : names) {
        absl::StrAppend(&html, "<tr><th>", Text(name), "<td>", cases, "<td>", alone);
      }
      html += "</table></details>\n";
    }
    for (size_t topic = 0; topic < topics_.size(); ++topic) {
      const std::vector<const CaseResult*> listed = Listed(column, topic);
      if (listed.empty()) continue;
      absl::StrAppend(&html, "<h3 id=", Anchor(column, topic), ">", Text(topics_[topic]),
                      " <small>on ", Text(listed.front()->testee), "</small></h3>\n");
      for (const CaseResult* result : listed) html += CaseArticle(*result);
    }
    return html;
  }

  const Report& report_;
  const std::vector<std::span<const CaseResult>> columns_;
  std::vector<std::string> topics_;
};

}  // namespace

std::string FormatHtml(const Report& report) { return Page(report).Html(); }

}  // namespace tickwise::conformance
