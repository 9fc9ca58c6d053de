#include "engine/explore/stall_solver.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "absl/cleanup/cleanup.h"

namespace tickwise::engine {

int StallSolver::AddFree(int64_t value) {
  values_.push_back(value + (values_.empty() ? 0 : values_[0]));
  first_edge_.push_back(kNone);
  distances_.push_back(kInfinite);
  edge_into_.push_back(kNone);
  return variable_count() - 1;
}

int StallSolver::AddPriced(int base, int64_t gap) {
  const int variable = AddFree(value(base) + gap);
  Link({base, variable, gap, /*priced=*/true}, /*flow=*/1);
  return variable;
}

bool StallSolver::Require(const Constraint& constraint) {
  int64_t flow = 0;
  for (int64_t shortfall = -Slack(constraint); shortfall > 0; shortfall = -Slack(constraint)) {
    // Raising `to` drags along all that is tied to it. That is free unless it includes `from`.
    const int reached = Reach(constraint.to, shortfall, /*follows_flow=*/true,
                              [&constraint](int variable) { return variable == constraint.from; });
    RaiseReached(reached == kNone ? shortfall : distances_[reached]);
    if (reached == kNone) break;
    const int64_t amount = CapacityTo(reached);
    if (amount == kInfinite) return false;
    SendFlowTo(reached, amount);
    flow += amount;
    stall_ -= amount * Slack(constraint);
  }
  Link(constraint, flow);
  return true;
}

std::optional<int64_t> StallSolver::StallWith(const Constraint& constraint) {
  const absl::Cleanup restore = [this, values = values_, flows = flows_, stall = stall_]() mutable {
    if (flows_.size() > flows.size()) UnlinkLast();
    values_ = std::move(values);
    flows_ = std::move(flows);
    stall_ = stall;
  };
  if (!Require(constraint)) return std::nullopt;
  return stall_;
}

int64_t StallSolver::LeastStallLess(std::span<const Term> terms) {
  const absl::Cleanup restore = [this, values = values_, flows = flows_]() mutable {
    values_ = std::move(values);
    flows_ = std::move(flows);
  };
  // A changed objective is flow to be routed, from positive weights to negative ones.
  std::vector<int64_t> excess(values_.size());
  for (const Term& term : terms) excess[term.variable] += term.weight;
  for (const Term& term : terms) {
    while (excess[term.variable] > 0) {
      const int target = Reach(term.variable, kInfinite, /*follows_flow=*/true,
                               [&excess](int variable) { return excess[variable] < 0; });
      if (target == kNone) return kUnbounded;
      RaiseReached(distances_[target]);
      SendFlowTo(target, 1);
      --excess[term.variable];
      ++excess[target];
    }
  }
  int64_t least = 0;
  for (const Constraint& constraint : constraints_) {
    if (constraint.priced) least += Slack(constraint);
  }
  for (const Term& term : terms) least -= term.weight * value(term.variable);
  return least;
}

std::vector<int64_t> StallSolver::LeastGapsFrom(int from) {
  Reach(from, kInfinite, /*follows_flow=*/false, [](int /*variable*/) { return false; });
  std::vector<int64_t> gaps(values_.size(), kUnbounded);
  for (const int to : touched_) gaps[to] = values_[to] - values_[from] - distances_[to];
  return gaps;
}

void StallSolver::Link(const Constraint& constraint, int64_t flow) {
  constraints_.push_back(constraint);
  flows_.push_back(flow);
  for (const int tail : {constraint.from, constraint.to}) {
    next_edge_.push_back(std::exchange(first_edge_[tail], static_cast<int>(next_edge_.size())));
  }
}

void StallSolver::UnlinkLast() {
  for (const int tail : {constraints_.back().to, constraints_.back().from}) {
    first_edge_[tail] = next_edge_.back();
    next_edge_.pop_back();
  }
  constraints_.pop_back();
  flows_.pop_back();
}

int StallSolver::Reach(int source, int64_t limit, bool follows_flow,
                       const std::function<bool(int)>& is_target) {
  for (const int variable : touched_) distances_[variable] = kInfinite;
  touched_ = {source};
  distances_[source] = 0;
  edge_into_[source] = kNone;
  using Entry = std::pair<int64_t, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
  nearest.emplace(0, source);
  while (!nearest.empty()) {
    const auto [distance, variable] = nearest.top();
    nearest.pop();
    if (distance > distances_[variable]) continue;
    if (is_target(variable)) return variable;
    for (int edge = first_edge_[variable]; edge != kNone; edge = next_edge_[edge]) {
      const bool backwards = edge % 2 == 1;
      if (backwards && (!follows_flow || flows_[edge / 2] == 0)) continue;
      const int head = Head(edge);
      const int64_t further = distance + (backwards ? 0 : Slack(constraints_[edge / 2]));
      if (further >= std::min(limit, distances_[head])) continue;
      if (distances_[head] == kInfinite) touched_.push_back(head);
      distances_[head] = further;
      edge_into_[head] = edge;
      nearest.emplace(further, head);
    }
  }
  return kNone;
}

void StallSolver::RaiseReached(int64_t distance) {
  for (const int variable : touched_) {
    values_[variable] += std::max<int64_t>(distance - distances_[variable], 0);
  }
}

int64_t StallSolver::CapacityTo(int target) const {
  int64_t capacity = kInfinite;
  for (int edge = edge_into_[target]; edge != kNone; edge = edge_into_[Tail(edge)]) {
    if (edge % 2 == 1) capacity = std::min(capacity, flows_[edge / 2]);
  }
  return capacity;
}

void StallSolver::SendFlowTo(int target, int64_t amount) {
  for (int edge = edge_into_[target]; edge != kNone; edge = edge_into_[Tail(edge)]) {
    flows_[edge / 2] += edge % 2 == 1 ? -amount : amount;
  }
}

}  // namespace tickwise::engine
