// The runs of one script so far, and which of them printed the same order. Real scripts print
// ports, process ids and times, which would make each run an order of its own. So where the numbers
// in a line prove to vary like that, they stop counting. The `Sampler` keeps it, on its one thread.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtimes/hunt/point.h"
#include "runtimes/sample/sample.h"

namespace tickwise::sample {

class History {
 public:
  struct Run {
    hunt::Delays delays;
    const Output* output;
  };
  // Equal for the outputs of one order. It holds until the next change to the history.
  using OrderKey = size_t;

  explicit History(std::optional<Sought> sought) : sought_(std::move(sought)) {}

  const Output& Add(hunt::Delays delays, Output output);
  const std::vector<Run>& runs() const { return runs_; }

  OrderKey KeyOf(const Output& output) const;
  bool IsSought(const Output& output) const { return KeyOf(output) == kSoughtKey; }
  Order::Match MatchOf(const Output& output) const;
  // For each order, the run with the least delay. The cheapest come first.
  std::vector<const Run*> CheapestRuns() const;

  // Whether every run printed lines that no other did, in whatever order.
  bool EveryRunHasOtherLines() const;

  // Lines whose numbers do not count, with # for each.
  const std::set<std::string>& varying_shapes() const { return varying_shapes_; }
  void AddVaryingShapes(const std::set<std::string>& shapes);

 private:
  // It is an order by itself, so that the delays that are found give its very numbers.
  static constexpr OrderKey kSoughtKey = 0;

  bool EndsAsSought(const Output& output) const;
  OrderKey ComputeKey(const Output& output) const;
  void NoteValues(const Output& output, bool has_delays);
  std::vector<std::string> LinesThatCount(const std::vector<std::string>& lines) const;

  const std::optional<Sought> sought_;
  std::set<Output> outputs_;
  // Of `outputs_`, since a long one is dear to hash.
  std::map<const Output*, OrderKey> keys_;
  std::vector<Run> runs_;
  // By shape, a hash of each distinct set of numbers that its lines had in one run.
  std::map<std::string, std::set<size_t>> values_;
  std::map<std::string, std::set<size_t>> values_with_no_delay_;
  std::set<std::string> varying_shapes_;
};

}  // namespace tickwise::sample
