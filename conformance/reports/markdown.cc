#include "base/markdown.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "conformance/reports/reports.h"
#include "conformance/reports/summary.h"

namespace tickwise::conformance {
namespace {

using base::MarkdownText;

std::string MatrixCell(const Tally& tally) {
  if (tally.judged() == 0) return "-";
  const std::string score = absl::StrCat(tally.pass, "/", tally.judged());
  return tally.pass == tally.judged() ? score : absl::StrCat("**", score, "**");
}

std::string Matrix(const std::vector<std::span<const CaseResult>>& columns) {
  std::string heading = "| Topic |";
  std::string line = "|---|";
  std::string all = "| All |";
  std::string skipped = "| Skipped |";
  std::string suspicious = "| Suspicious |";
  for (size_t i = 0; i < columns.size(); ++i) {
    const Tally tally = TallyOf(columns[i]);
    absl::StrAppend(&heading, " ", MarkdownText(columns[i].front().Column()), " |");
    line += "--:|";
    absl::StrAppend(&all, " ", MatrixCell(tally), " |");
    absl::StrAppend(&skipped, " ", tally.skip, " |");
    absl::StrAppend(&suspicious, " ", tally.suspicious, " |");
  }
  std::string text = absl::StrCat(heading, "\n", line, "\n");
  for (const auto& [topic, tallies] : TalliesByTopic(columns)) {
    absl::StrAppend(&text, "| ", MarkdownText(topic), " |");
    for (const Tally& tally : tallies) absl::StrAppend(&text, " ", MatrixCell(tally), " |");
    text += "\n";
  }
  return absl::StrCat(text, all, "\n", skipped, "\n", suspicious, "\n");
}

std::string MissingTable(std::span<const CaseResult> column) {
  std::string rows;
  for (const auto& [name, cases, alone] : MissingNames(column)) {
    absl::StrAppend(&rows, "| ", MarkdownText(name), " | ", cases, " | ", alone, " |\n");
  }
  return rows.empty() ? ""
                      : "\n| Missing | Cases | That lack nothing else |\n|---|--:|--:|\n" + rows;
}

}  // namespace

std::string FormatMarkdown(const Report& report) {
  const std::vector<std::span<const CaseResult>> columns = Columns(report);
  std::string text = "Cases passed, of those judged.\n\n" + Matrix(columns);
  for (const auto column : columns) {
    std::string rows;
    for (const CaseResult& result : column) {
      if (!IsListed(result)) continue;
      absl::StrAppend(&rows, "| ", MarkdownText(result.name), " | ", StatusWords(result), " | ",
                      MarkdownText(result.finding.message), " |\n");
    }
    const std::string missing = report.has_baseline ? "" : MissingTable(column);
    if (rows.empty() && missing.empty()) continue;
    absl::StrAppend(&text, "\n### ", MarkdownText(column.front().Column()), "\n",
                    rows.empty() ? "" : "\n| Case | Status | Why |\n|---|---|---|\n", rows,
                    missing);
  }
  if (report.has_baseline) absl::StrAppend(&text, "\n", ChangeSummary(report), "\n");
  for (const std::string& problem : report.problems) {
    absl::StrAppend(&text, "\n**Failed:** ", MarkdownText(problem), "\n");
  }
  return text;
}

}  // namespace tickwise::conformance
