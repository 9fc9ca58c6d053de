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
    parts_.push_back(part);
    const auto [earlier, is_new] = runs_[{part.selection, part.shards}].emplace(part.shard, file);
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
    constexpr int kMostNamed = 20;
    for (const auto& [run, file_of_shard] : runs_) {
      const int shards = run.second;
      // The name tells which run is meant.
      const std::string beside =
          runs_.size() > 1 ? ", beside " + file_of_shard.begin()->second + "," : "";
      for (int shard = 0, named = 0; shard < shards && named < kMostNamed; ++shard) {
        if (file_of_shard.contains(shard + 1)) continue;
        ++named;
        report.problems.push_back(absl::StrCat("shard ", shard + 1, "/", shards, " of ",
                                               parts_[0].Column(), beside, kIsMissing));
      }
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
  // By selection and count of shards, the file of each shard.
  std::map<std::pair<std::string, int>, std::map<int, std::string>> runs_;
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
