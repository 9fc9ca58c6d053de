// Keeps the constraints between the times of one path, each of the form b >= a + n milliseconds,
// together with the solution that needs the least stall. Path owns one, and asks it which answers
// are feasible and what they cost, on the search's thread.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace tickwise::engine {

// Stall is the total slack of the priced constraints. That is a linear program whose dual is a
// least-cost flow, so the solver keeps values and flows that prove each other optimal (flow runs
// only on tight constraints), and repairs both by shortest paths when a new constraint is broken.
class StallSolver {
 public:
  // value(to) >= value(from) + gap.
  struct Constraint {
    int from = 0;
    int to = 0;
    int64_t gap = 0;
    bool priced = false;
  };
  // weight * value(variable).
  struct Term {
    int variable = 0;
    int64_t weight = 0;
  };
  static constexpr int64_t kUnbounded = std::numeric_limits<int64_t>::min() / 4;

  // Starts with variable 0, from which values count.
  StallSolver() { AddFree(0); }

  // A variable of at least value(base) + gap; anything more is stall.
  int AddPriced(int base, int64_t gap);
  // A variable that costs nothing, at first with the given value.
  int AddFree(int64_t value);

  // Returns false if no solution is left; the solver is then of no further use.
  bool Require(const Constraint& constraint);
  // The least stall if `constraint` were required; nothing if it cannot hold. Changes nothing.
  std::optional<int64_t> StallWith(const Constraint& constraint);
  // The least value of stall minus `terms`, whose weights add up to 0; kUnbounded if there is
  // none. Changes nothing.
  int64_t LeastStallLess(std::span<const Term> terms);
  // For each variable, the least that it can exceed `from` by, or kUnbounded.
  std::vector<int64_t> LeastGapsFrom(int from);

  int64_t value(int variable) const { return values_[variable] - values_[0]; }
  int64_t Slack(const Constraint& constraint) const {
    return values_[constraint.to] - values_[constraint.from] - constraint.gap;
  }
  int64_t stall() const { return stall_; }
  int variable_count() const { return static_cast<int>(values_.size()); }
  std::span<const Constraint> constraints() const { return constraints_; }

 private:
  static constexpr int kNone = -1;
  static constexpr int64_t kInfinite = std::numeric_limits<int64_t>::max();

  // Constraint i is the edges 2i (forwards) and 2i + 1 (backwards, open while it carries flow).
  int Tail(int edge) const {
    return edge % 2 == 0 ? constraints_[edge / 2].from : constraints_[edge / 2].to;
  }
  int Head(int edge) const { return Tail(edge ^ 1); }

  void Link(const Constraint& constraint, int64_t flow);
  void UnlinkLast();
  // Dijkstra over slack, up to the first target nearer than `limit`, which it returns.
  int Reach(int source, int64_t limit, bool follows_flow,
            const std::function<bool(int)>& is_target);
  // Raises what Reach settled until all paths of this length are tight.
  void RaiseReached(int64_t distance);
  int64_t CapacityTo(int target) const;
  void SendFlowTo(int target, int64_t amount);

  std::vector<int64_t> values_;
  std::vector<Constraint> constraints_;
  std::vector<int64_t> flows_;
  std::vector<int> first_edge_;
  std::vector<int> next_edge_;
  int64_t stall_ = 0;

  // What the last Reach found.
  std::vector<int64_t> distances_;
  std::vector<int> edge_into_;
  std::vector<int> touched_;
};

}  // namespace tickwise::engine
