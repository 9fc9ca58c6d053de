#include "engine/explore/pool_queue.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>

namespace tickwise::engine {
namespace {

// Plays a run's polls again. A hidden job puts its request at the back of the queue, so the order
// of a few of them decides which request can overtake which later.
class PoolQueue {
 public:
  PoolQueue(std::span<const TimedOperation> operations, std::span<const Witness::Reading> readings)
      : operations_(operations),
        new_ids_(operations.size()),
        urgencies_(operations.size(), std::numeric_limits<size_t>::max()) {
    std::iota(new_ids_.begin(), new_ids_.end(), 0);
    size_t place = 0;
    for (const Witness::Reading& reading : readings) {
      for (const OperationId id : reading.ready) urgencies_[id] = place++;
    }
    for (size_t id = operations.size(); id-- > 0;) {
      if (operations[id].is_pooled) unfinished_.insert(id);
      if (const auto next = operations[id].next) urgencies_[id] = urgencies_[*next];
    }
  }

  // Rewrites one poll's list, in new ids.
  bool Report(std::span<OperationId> ready) {
    while (!ready.empty()) {
      const auto end = std::find_if(ready.begin() + 1, ready.end(),
                                    [&](OperationId id) { return !CanSwap(ready[0], id); });
      if (!ReportInBestOrder({ready.begin(), end})) return false;
      ready = {end, ready.end()};
    }
    return true;
  }

 private:
  bool CanSwap(OperationId a, OperationId b) const {
    const TimedOperation& first = operations_[a];
    const TimedOperation& second = operations_[b];
    return first.next && second.next && first.finish == second.finish &&
           operations_[*first.next].start == operations_[*second.next].start;
  }

  bool ReportInBestOrder(std::span<OperationId> group) {
    const std::vector<OperationId> as_run(group.begin(), group.end());
    std::vector<OperationId> left = as_run;
    for (size_t place = 0; place < group.size(); ++place) {
      const auto best = std::ranges::min_element(left, {}, [this](OperationId id) {
        return std::tuple(!IsRunning(id), urgencies_[id], new_ids_[id]);
      });
      if (!IsRunning(*best)) return false;
      unfinished_.erase(group[place] = new_ids_[*best]);
      // Jobs are numbered as they start, so an id stays with its place in the poll.
      if (const auto next = operations_[*best].next) {
        new_ids_[*next] = operations_[as_run[place]].next.value_or(*next);
      }
      left.erase(best);
    }
    return true;
  }

  bool IsRunning(OperationId id) const {
    if (!operations_[id].is_pooled) return true;
    const auto waiting = std::ranges::next(unfinished_.begin(), kPoolThreads, unfinished_.end());
    return waiting == unfinished_.end() || new_ids_[id] < *waiting;
  }

  std::span<const TimedOperation> operations_;
  std::vector<OperationId> new_ids_;
  // The place of each request's last job among all that finish.
  std::vector<size_t> urgencies_;
  // By new id, with those that have yet to start.
  std::set<OperationId> unfinished_;
};

}  // namespace

bool FitToPoolThreads(std::span<const TimedOperation> operations,
                      std::vector<Witness::Reading>& readings) {
  PoolQueue queue(operations, readings);
  return std::ranges::all_of(
      readings, [&queue](Witness::Reading& reading) { return queue.Report(reading.ready); });
}

}  // namespace tickwise::engine
