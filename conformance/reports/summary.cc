#include "conformance/reports/summary.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/text.h"

namespace tickwise::conformance {

void Tally::Add(const CaseResult& result) {
  const CaseStatus status = result.finding.status;
  pass += int{status == CaseStatus::kPass};
  fail += int{status == CaseStatus::kFail};
  error += int{status == CaseStatus::kError};
  skip += int{status == CaseStatus::kSkip};
  known_failing += int{result.known_failing};
  suspicious += int{result.finding.suspicious};
}

Tally TallyOf(std::span<const CaseResult> results) {
  Tally tally;
  for (const CaseResult& result : results) tally.Add(result);
  return tally;
}

std::vector<std::span<const CaseResult>> Columns(const Report& report) {
  std::vector<std::span<const CaseResult>> columns;
  for (auto first = report.results.begin(); first != report.results.end();) {
    const auto end = std::find_if(first, report.results.end(), [&](const CaseResult& result) {
      return result.testee != first->testee || result.profile != first->profile;
    });
    columns.emplace_back(first, end);
    first = end;
  }
  return columns;
}

std::map<std::string, std::vector<Tally>> TalliesByTopic(
    const std::vector<std::span<const CaseResult>>& columns) {
  std::map<std::string, std::vector<Tally>> topics;
  for (size_t i = 0; i < columns.size(); ++i) {
    for (const CaseResult& result : columns[i]) {
      topics.try_emplace(result.topic, columns.size()).first->second[i].Add(result);
    }
  }
  std::erase_if(topics, [](const auto& topic) {
    return std::ranges::all_of(topic.second,
                               [](const Tally& tally) { return tally.judged() == 0; });
  });
  return topics;
}

std::string TallyWords(const Tally& tally) {
  std::string text = absl::StrCat(tally.pass, " passed");
  if (tally.suspicious > 0) absl::StrAppend(&text, " (", tally.suspicious, " suspicious)");
  absl::StrAppend(&text, ", ", tally.fail, " failed, ", base::Count(tally.error, "error"), ", ",
                  tally.skip, " skipped");
  if (tally.known_failing > 0) absl::StrAppend(&text, "; ", tally.known_failing, " known to fail");
  return text;
}

std::vector<MissingName> MissingNames(std::span<const CaseResult> column) {
  std::map<std::string, MissingName> by_name;
  for (const CaseResult& result : column) {
    for (const std::string& name : result.finding.missing) {
      MissingName& missing = by_name.try_emplace(name, MissingName{name}).first->second;
      ++missing.cases;
      missing.alone += int{result.finding.missing.size() == 1};
    }
  }
  std::vector<MissingName> names;
  names.reserve(by_name.size());
  for (const auto& [name, missing] : by_name) names.push_back(missing);
  std::ranges::stable_sort(names, std::greater(), &MissingName::cases);
  return names;
}

bool IsListed(const CaseResult& result) {
  return result.change ? result.Changed() : result.WentWrong() || result.finding.suspicious;
}

std::string ChangeSummary(const Report& report) {
  int broken = 0;
  int fixed = 0;
  int other = 0;
  for (const CaseResult& result : report.results) {
    if (!result.Changed()) continue;
    const bool was_wrong =
        result.change->before == CaseStatus::kFail || result.change->before == CaseStatus::kError;
    if (result.WentWrong() && !was_wrong) {
      ++broken;
    } else if (was_wrong && result.finding.status == CaseStatus::kPass) {
      ++fixed;
    } else {
      ++other;
    }
  }
  return absl::StrCat("Against the baseline: ", broken, " newly wrong, ", fixed, " fixed, ",
                      base::Count(other, "other change"), ".");
}

std::string StatusWords(const CaseResult& result) {
  std::string words =
      absl::StrCat(result.known_failing ? "known " : "", StatusName(result.finding.status));
  if (!result.Changed()) return words;
  const std::optional<CaseStatus> before = result.change->before;
  return absl::StrCat(words, before ? absl::StrCat(" (was ", StatusName(*before), ")") : " (new)");
}

std::string_view StatusName(CaseStatus status) {
  switch (status) {
    case CaseStatus::kPass:
      return "pass";
    case CaseStatus::kFail:
      return "fail";
    case CaseStatus::kError:
      return "error";
    case CaseStatus::kSkip:
      break;
  }
  return "skip";
}

std::string Explanation(const CaseResult& result, std::string_view indent) {
  std::string text;
  const auto add = [&](std::string_view lines, std::string_view deeper) {
    for (const std::string& line : base::SplitLines(lines)) {
      absl::StrAppend(&text, indent, line.empty() ? "" : deeper, base::Printable(line), "\n");
    }
  };
  add(absl::StrCat(result.location, ": ", result.rule), "");
  add(result.finding.message, "");
  add(result.finding.details, "  ");
  if (!result.finding.script.empty()) add("The script:", "");
  add(result.finding.script, "  ");
  return text;
}

}  // namespace tickwise::conformance
