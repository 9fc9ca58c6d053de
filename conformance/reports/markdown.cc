#include "base/markdown.h"

#include <map>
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
  const int judged = tally.pass + tally.fail + tally.error;
  if (judged == 0) return "-";
  const std::string score = absl::StrCat(tally.pass, "/", judged);
  return tally.pass == judged ? score : absl::StrCat("**", score, "**");
}

std::string Matrix(const std::vector<std::span<const CaseResult>>& columns) {
  std::map<std::string, std::vector<Tally>> topics;
  std::string heading = "| Topic |";
  std::string line = "|---|";
  std::string all = "| All |";
  std::string skipped = "| Skipped |";
  std::string suspicious = "| Suspicious |";
  for (size_t i = 0; i < columns.size(); ++i) {
    for (const CaseResult& result : columns[i]) {
      topics.try_emplace(result.topic, columns.size()).first->second[i].Add(result);
    }
    const Tally tally = TallyOf(columns[i]);
    absl::StrAppend(&heading, " ", MarkdownText(columns[i].front().Column()), " |");
    line += "--:|";
    absl::StrAppend(&all, " ", MatrixCell(tally), " |");
    absl::StrAppend(&skipped, " ", tally.skip, " |");
    absl::StrAppend(&suspicious, " ", tally.suspicious, " |");
  }
  std::string text = absl::StrCat(heading, "\n", line, "\n");
  for (const auto& [topic, tallies] : topics) {
    absl::StrAppend(&text, "| ", MarkdownText(topic), " |");
    for (const Tally& tally : tallies) absl::StrAppend(&text, " ", MatrixCell(tally), " |");
    text += "\n";
  }
  return absl::StrCat(text, all, "\n", skipped, "\n", suspicious, "\n");
}

}  // namespace

std::string FormatMarkdown(const Report& report) {
  const std::vector<std::span<const CaseResult>> columns = Columns(report);
  std::string text = "Cases passed, of those judged.\n\n" + Matrix(columns);
  for (const auto column : columns) {
    std::string rows;
    for (const CaseResult& result : column) {
      if (!result.WentWrong() && !result.finding.suspicious) continue;
      absl::StrAppend(&rows, "| ", MarkdownText(result.name), " | ",
                      result.known_failing ? "known " : "", StatusName(result.finding.status),
                      " | ", MarkdownText(result.finding.message), " |\n");
    }
    if (rows.empty()) continue;
    absl::StrAppend(&text, "\n### ", MarkdownText(column.front().Column()),
                    "\n\n| Case | Status | Why |\n|---|---|---|\n", rows);
  }
  for (const std::string& problem : report.problems) {
    absl::StrAppend(&text, "\n**Failed:** ", MarkdownText(problem), "\n");
  }
  return text;
}

}  // namespace tickwise::conformance
