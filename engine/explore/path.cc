#include "engine/explore/path.h"

#include <algorithm>

namespace tickwise::engine {
namespace {

// Trying an answer and visiting a state both take time in proportion to the path. Beyond this
// length, forks are noted untried and states are not compared.
constexpr int kMostVariablesToTry = 4096;
constexpr size_t kMostLiveTimes = 96;

StallSolver::Constraint Negation(const StallSolver::Constraint& constraint) {
  return {constraint.to, constraint.from, 1 - constraint.gap};
}

}  // namespace

bool Path::Ask(const StallSolver::Constraint& constraint, bool tries_value) {
  bool holds = solver_.Slack(constraint) >= 0;
  if (has_ended_) return holds;
  if (const std::optional<int> answer = NextAnswer()) {
    if (*answer != 0) holds = !holds;
  } else if (solver_.variable_count() > kMostVariablesToTry) {
    AddFork(1, solver_.stall(), tries_value);
  } else if (const auto stall = solver_.StallWith(holds ? Negation(constraint) : constraint)) {
    AddFork(1, *stall, tries_value);
  }
  Require(holds ? constraint : Negation(constraint));
  return holds;
}

int Path::Choose(int count) {
  if (has_ended_ || count < 2) return 0;
  if (const std::optional<int> answer = NextAnswer()) return *answer;
  for (int answer = 1; answer < count; ++answer) AddFork(answer, solver_.stall());
  return 0;
}

bool Path::TakesShortcut() {
  if (has_ended_) return true;
  if (const std::optional<int> answer = NextAnswer()) return *answer == 0;
  AddFork(1, solver_.stall());
  forks_.back().is_covered = true;
  return true;
}

void Path::Require(const StallSolver::Constraint& constraint) {
  if (has_ended_) return;
  if (!solver_.Require(constraint)) return End();
  if (solver_.stall() <= max_stall_) return;
  met_max_stall_ = met_max_stall_ || !is_covered_;
  End();
}

bool Path::WantsVisit() const {
  // Until the first path has forked, no other path can reach its states.
  return !has_ended_ && !IsRetracing() && !(is_first_ && forks_.empty()) &&
         solver_.variable_count() <= kMostVariablesToTry;
}

void Path::Visit(uint64_t key, std::span<const LiveTime> times) {
  if (times.size() > kMostLiveTimes) return;
  const StateTable::Match match = states_.Visit(key, times, solver_, is_covered_);
  if (match == StateTable::Match::kDominated) End();
  if (match == StateTable::Match::kCovered) is_covered_ = true;
}

void Path::NoteGap(std::string_view cause, bool casts_doubt) {
  if (has_ended_ || std::ranges::find(gaps_, cause, &Gap::cause) != gaps_.end()) return;
  gaps_.push_back({std::string(cause), solver_.stall(), stage_, casts_doubt});
}

std::optional<int> Path::NextAnswer() {
  const uint32_t question = questions_++;
  if (!IsRetracing()) return std::nullopt;
  const Deviation next = deviations_.front();
  if (next.question != question) return 0;
  deviations_ = deviations_.subspan(1);
  return next.answer;
}

void Path::AddFork(int answer, int64_t stall, bool tries_value) {
  if (stall <= max_stall_) {
    forks_.push_back({{questions_ - 1, answer}, stall, is_covered_, tries_value, stage_});
  } else if (!is_covered_) {
    met_max_stall_ = true;
  }
}

}  // namespace tickwise::engine
