#include "conformance/runner/merge.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace tickwise::conformance {
namespace {

// What the files hold for one testee on one profile.
class MergedColumn {
 public:
  absl::Status Add(const Part& part, const std::string& file) {
    if (!parts_.empty() &&
        (parts_[0].shards != part.shards || parts_[0].selection != part.selection)) {
      return absl::InvalidArgumentError(absl::StrCat(
          file_of_shard_.begin()->second, " and ", file, " are not shards of one run of ",
          part.Column(), ": they ",
          parts_[0].shards != part.shards ? "count the shards differently" : "select other cases"));
    }
    parts_.push_back(part);
    const auto [earlier, is_new] = file_of_shard_.emplace(part.shard, file);
    if (is_new) return absl::OkStatus();
    return BothHold(earlier->second, file,
                    absl::StrCat("shard ", part.shard, "/", part.shards, " of ", part.Column()));
  }

  absl::Status Add(CaseResult result, const std::string& file) {
    const auto [earlier, is_new] = file_of_case_.emplace(result.name, file);
    if (!is_new) return BothHold(earlier->second, file, result.name + " on " + result.Column());
    results_.push_back(std::move(result));
    return absl::OkStatus();
  }

  void MoveInto(Report& report) {
    std::ranges::sort(results_, {}, &CaseResult::name);
    for (CaseResult& result : results_) report.results.push_back(std::move(result));
    report.parts.insert(report.parts.end(), parts_.begin(), parts_.end());
    if (parts_.empty()) return;
    constexpr int kMostNamed = 20;
    const int shards = parts_[0].shards;
    for (int shard = 0, named = 0; shard < shards && named < kMostNamed; ++shard) {
      if (file_of_shard_.contains(shard + 1)) continue;
      ++named;
      report.problems.push_back(
          absl::StrCat("shard ", shard + 1, "/", shards, " of ", parts_[0].Column(), kIsMissing));
    }
  }

  static constexpr const char* kIsMissing = " is missing";

 private:
  static absl::Status BothHold(const std::string& a, const std::string& b,
                               const std::string& what) {
    return absl::InvalidArgumentError(absl::StrCat(a, " and ", b, " both hold ", what));
  }

  std::vector<Part> parts_;
  std::vector<CaseResult> results_;
  std::map<int, std::string> file_of_shard_;
  std::map<std::string, std::string> file_of_case_;
};

}  // namespace

absl::StatusOr<Report> Merge(std::vector<ReportFile> files) {
  Report merged;
  std::vector<std::string> order;
  std::map<std::string, MergedColumn> columns;
  const auto column_named = [&](const std::string& name) -> MergedColumn& {
    if (!columns.contains(name)) order.push_back(name);
    return columns[name];
  };
  for (auto& [file, report] : files) {
    for (const Part& part : report.parts) {
      RETURN_IF_ERROR(column_named(part.Column()).Add(part, file));
    }
    for (CaseResult& result : report.results) {
      MergedColumn& column = column_named(result.Column());
      RETURN_IF_ERROR(column.Add(std::move(result), file));
    }
    for (const std::string& problem : report.problems) {
      // What an earlier merge missed may be here now.
      if (problem.starts_with("shard ") && problem.ends_with(MergedColumn::kIsMissing)) continue;
      if (std::ranges::count(merged.problems, problem) == 0) merged.problems.push_back(problem);
    }
  }
  for (const std::string& name : order) columns[name].MoveInto(merged);
  return merged;
}

}  // namespace tickwise::conformance
