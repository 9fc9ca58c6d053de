#include "engine/explore/state_table.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace tickwise::engine {
namespace {

// Past these limits no more states are stored. The search then runs more paths, but misses nothing.
constexpr size_t kMaxBytes = 48 << 20;
constexpr size_t kMaxStatesPerKey = 256;

bool Includes(const std::vector<int64_t>& outer, const std::vector<int64_t>& inner) {
  return std::ranges::equal(outer, inner, std::less_equal<>());
}

// For each variable, the live time that it is taken to move with: itself, or else the last live
// instant before it, or else the first.
std::vector<size_t> FindAnchors(std::span<const LiveTime> times, int variable_count) {
  const size_t none = times.size();
  std::vector<size_t> anchors(variable_count, none);
  for (size_t i = 0; i < times.size(); ++i) anchors[times[i].variable] = i;
  // After a busy-wait no live time need be an instant; any other will do then.
  size_t anchor = std::ranges::min_element(times, {},
                                           [](const LiveTime& time) {
                                             return std::pair(!time.is_instant, time.variable);
                                           }) -
                  times.begin();
  for (size_t& own : anchors) {
    if (own == none) {
      own = anchor;
    } else if (times[own].is_instant) {
      anchor = own;
    }
  }
  return anchors;
}

}  // namespace

StateTable::Match StateTable::Visit(uint64_t key, std::span<const LiveTime> times,
                                    StallSolver& solver, bool is_covered) {
  State state;
  state.zone = Project(times, solver);
  state.is_covered = is_covered;
  const auto found = states_.find(key);
  if (found != states_.end()) {
    for (const State& other : found->second) {
      if (!Includes(other.zone, state.zone)) continue;
      if (Includes(other.priced_zone, state.zone) && CostsNoLess(times, solver, other) &&
          (state.is_covered || !other.is_covered)) {
        return Match::kDominated;
      }
      // A state that is itself covered may never be searched further, so it covers no other.
      state.is_covered = state.is_covered || !other.is_covered;
    }
  }
  const Match match = state.is_covered ? Match::kCovered : Match::kNew;
  if (bytes_ < kMaxBytes && (found == states_.end() || found->second.size() < kMaxStatesPerKey)) {
    Price(times, solver, state);
    bytes_ += 2 * sizeof(State) + sizeof(int64_t) * (2 * state.zone.size() + times.size());
    states_[key].push_back(std::move(state));
  }
  return match;
}

StateTable::Zone StateTable::Project(std::span<const LiveTime> times, StallSolver& solver) {
  Zone zone;
  zone.reserve(times.size() * times.size());
  absl::flat_hash_map<int, std::vector<int64_t>> gaps_from;
  for (const LiveTime& from : times) {
    std::vector<int64_t>& gaps = gaps_from[from.variable];
    if (gaps.empty()) gaps = solver.LeastGapsFrom(from.variable);
    for (const LiveTime& to : times) {
      const int64_t gap = gaps[to.variable];
      zone.push_back(gap == StallSolver::kUnbounded ? gap : gap + to.offset - from.offset);
    }
  }
  return zone;
}

// Ties each past variable to a live time at its present distance. Wherever that keeps all the
// constraints, it is a way to reach those live times, and its stall is linear in them.
void StateTable::Price(std::span<const LiveTime> times, const StallSolver& solver, State& state) {
  const std::vector<size_t> anchors = FindAnchors(times, solver.variable_count());
  const auto present = [&](size_t i) { return solver.value(times[i].variable) + times[i].offset; };
  state.priced_zone.assign(state.zone.size(), StallSolver::kUnbounded);
  state.weights.assign(times.size(), 0);
  for (const StallSolver::Constraint& constraint : solver.constraints()) {
    const size_t from = anchors[constraint.from];
    const size_t to = anchors[constraint.to];
    const int64_t least_gap = present(to) - present(from) - solver.Slack(constraint);
    int64_t& cell = state.priced_zone[from * times.size() + to];
    cell = std::max(cell, least_gap);
    if (!constraint.priced) continue;
    ++state.weights[to];
    --state.weights[from];
    state.base_stall -= least_gap;
  }
}

bool StateTable::CostsNoLess(std::span<const LiveTime> times, StallSolver& solver,
                             const State& other) {
  std::vector<StallSolver::Term> terms;
  int64_t constant = other.base_stall;
  for (size_t i = 0; i < times.size(); ++i) {
    terms.push_back({times[i].variable, other.weights[i]});
    constant += other.weights[i] * times[i].offset;
  }
  return solver.LeastStallLess(terms) >= constant;
}

}  // namespace tickwise::engine
