#include "engine/explore/check.h"

#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "engine/explore/search.h"

namespace tickwise::engine {
namespace {

constexpr size_t kMostNextLines = 20;
constexpr size_t kLongestQuote = 200;

// Whoever saved the observed output may have added or removed these, so they never decide.
std::string_view WithoutBomOrCr(std::string_view line) {
  line = base::WithoutByteOrderMark(line);
  return line.substr(0, line.find_last_not_of('\r') + 1);
}

std::string Quote(std::string_view line) {
  if (line.size() <= kLongestQuote) return absl::StrCat("\"", absl::Utf8SafeCEscape(line), "\"");
  return absl::StrCat("a line of ", line.size(), " bytes");
}

class ObservedOrder final : public SearchGoal {
 public:
  explicit ObservedOrder(const Observation& observed) : observed_(observed) {
    int64_t bytes = 0;
    for (const std::string& line : observed.lines) bytes += std::ssize(line) + 1;
    may_be_cut_ = MayFillSocket(bytes, std::ssize(observed.lines));
  }

  bool AcceptsLine(size_t index, std::string_view line) override {
    if (index < observed_.lines.size() &&
        WithoutBomOrCr(line) == WithoutBomOrCr(observed_.lines[index])) {
      Reach(index + 1);
      is_past_the_end_ = false;
      return true;
    }
    if (index == matched_ && next_lines_.size() < kMostNextLines) next_lines_.emplace(line);
    // An exit drops what a full pipe has not taken. The run goes on to see whether one comes, since
    // that is a gap.
    const size_t count = observed_.lines.size();
    is_past_the_end_ =
        may_be_cut_ &&
        (index >= count || (index + 1 == count && line.starts_with(observed_.lines.back())));
    return is_past_the_end_;
  }

  bool AcceptsEnd(size_t line_count, int exit_code) override {
    if (line_count == matched_) exit_codes_.insert(exit_code);
    return !is_past_the_end_ && line_count == observed_.lines.size() &&
           observed_.exit_code.value_or(exit_code) == exit_code;
  }

  void ForgetRuns() override {
    matched_ = 0;
    next_lines_.clear();
    exit_codes_.clear();
  }

  bool OnOrder(const Order& order) override {
    order_ = order;
    return false;
  }

  Judgement Judge(const Exploration& search) const {
    Judgement judgement;
    judgement.warnings = search.warnings;
    judgement.paths = search.paths;
    judgement.matched_lines = matched_;
    if (order_) {
      judgement.verdict = Judgement::Verdict::kPossible;
      judgement.order = *order_;
      judgement.reason = order_->reason;
      return judgement;
    }
    judgement.possible_next_lines.assign(next_lines_.begin(), next_lines_.end());
    judgement.possible_exit_codes.assign(exit_codes_.begin(), exit_codes_.end());
    std::vector<std::string> doubts = search.causes;
    if (search.complete && !search.exhaustive)
      doubts.emplace_back("it may need more stall than the bound");
    for (const std::string& assumption : search.assumptions) {
      doubts.push_back(absl::StrCat("the search assumes that ", assumption));
    }
    if (doubts.empty()) {
      judgement.verdict = Judgement::Verdict::kImpossible;
      judgement.reason = Mismatch();
    } else {
      judgement.reason =
          absl::StrCat("no run that was tried prints this, but ", absl::StrJoin(doubts, ", and "));
    }
    return judgement;
  }

 private:
  void Reach(size_t lines) {
    if (lines <= matched_) return;
    matched_ = lines;
    next_lines_.clear();
    exit_codes_.clear();
  }

  std::string Mismatch() const {
    std::vector<std::string> options;
    for (const std::string& line : next_lines_) options.push_back(Quote(line));
    const bool has_more = matched_ < observed_.lines.size();
    if (has_more && !exit_codes_.empty()) options.emplace_back("the end of the output");
    if (has_more) {
      return absl::StrCat("line ", matched_ + 1, ", ", Quote(observed_.lines[matched_]),
                          ", cannot come next; what can: ", absl::StrJoin(options, ", "));
    }
    if (!exit_codes_.empty()) {
      return absl::StrCat("after this output the exit code cannot be ",
                          observed_.exit_code.value_or(0), "; it can be ",
                          absl::StrJoin(exit_codes_, ", "));
    }
    return absl::StrCat("the output cannot ",
                        matched_ == 0 ? "be empty" : absl::StrCat("end after line ", matched_),
                        "; what can come next: ", absl::StrJoin(options, ", "));
  }

  const Observation& observed_;
  bool may_be_cut_ = false;
  // Of the run in progress.
  bool is_past_the_end_ = false;
  size_t matched_ = 0;
  std::set<std::string> next_lines_;
  std::set<int> exit_codes_;
  std::optional<Order> order_;
};

}  // namespace

absl::StatusOr<Judgement> Check(Subject& subject, const Observation& observed,
                                const SearchOptions& options) {
  ObservedOrder goal(observed);
  ASSIGN_OR_RETURN(const Exploration search, Search(subject, options, goal));
  return goal.Judge(search);
}

}  // namespace tickwise::engine
