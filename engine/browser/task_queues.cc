#include "engine/browser/task_queues.h"

#include <algorithm>
#include <utility>

namespace tickwise::engine {
namespace {

// With more ready tasks than this, they are only compared if the world wants an unusual one.
// Witnesses depend on the number.
constexpr size_t kMostAlwaysCompared = 32;

// Requires that `ahead` is before `task` in Chromium's order. That spares an interval which is
// early on its grid from waiting for a timer that the standard would put first.
bool MustPrecede(const PageTask& ahead, const PageTask& task) {
  if (ahead.source != task.source) return false;
  switch (task.source) {
    case TaskSource::kOwn:
    // Witnesses count each task of these two as an alternative, so Take holds them back instead.
    case TaskSource::kAbortTimeout:
    case TaskSource::kPort:
      return false;
    case TaskSource::kTimer:
      return ahead.rank->started < task.rank->started && ahead.rank->delay <= task.rank->delay;
    default:
      return true;
  }
}

}  // namespace

auto TaskQueues::HeapOrder() {
  return [this](const Entry& a, const Entry& b) {
    const bool a_is_younger =
        std::pair(a.task.callback.ticket, a.key) > std::pair(b.task.callback.ticket, b.key);
    return a_is_younger ? world_.AtMost(b.deadline, a.deadline)
                        : !world_.AtMost(a.deadline, b.deadline);
  };
}

TaskQueues::Key TaskQueues::Add(const PageTask& task) {
  ready_.push_back({++last_key_, task, Time()});
  return last_key_;
}

TaskQueues::Key TaskQueues::AddUrgent(const PageTask& task) {
  InsertUrgent({++last_key_, task, Time()});
  return last_key_;
}

TaskQueues::Key TaskQueues::AddAt(Time deadline, const PageTask& task) {
  delayed_.push_back({++last_key_, task, deadline});
  std::ranges::push_heap(delayed_, HeapOrder());
  return last_key_;
}

void TaskQueues::InsertUrgent(const Entry& entry) {
  const auto is_input = [](const Entry& other) {
    return other.task.source == TaskSource::kUserInteraction;
  };
  ready_.insert(std::ranges::find_if_not(ready_, is_input), entry);
}

bool TaskQueues::HasReady() {
  while (!ready_.empty() && cancelled_.erase(ready_.front().key) > 0) ready_.pop_front();
  return !ready_.empty();
}

TaskQueues::Entry TaskQueues::PopDelayed() {
  std::ranges::pop_heap(delayed_, HeapOrder());
  const Entry entry = delayed_.back();
  delayed_.pop_back();
  return entry;
}

std::optional<Time> TaskQueues::NextDeadline() {
  while (!delayed_.empty() && cancelled_.erase(delayed_.front().key) > 0) PopDelayed();
  if (delayed_.empty()) return std::nullopt;
  return delayed_.front().deadline;
}

void TaskQueues::Promote(Time now) {
  for (auto next = NextDeadline(); next && world_.AtMost(*next, now); next = NextDeadline()) {
    const Entry entry = PopDelayed();
    if (entry.task.source == TaskSource::kUserInteraction) {
      InsertUrgent(entry);
    } else {
      ready_.push_back(entry);
    }
  }
}

std::vector<size_t> TaskQueues::Candidates() const {
  std::vector<size_t> places;
  for (size_t place = 0; place < ready_.size(); ++place) {
    const auto precedes = [&](size_t ahead) {
      return MustPrecede(ready_[ahead].task, ready_[place].task);
    };
    // Whatever holds back a waiting task also holds back those that wait for it.
    if (std::ranges::none_of(places, precedes)) places.push_back(place);
  }
  return places;
}

size_t TaskQueues::AbortTimeoutInTurn(size_t place) const {
  const PageTask& task = ready_[place].task;
  const auto is_no_later = [&](const Entry& other) {
    return other.task.source == task.source && other.task.delay <= task.delay &&
           other.task.callback.ticket <= task.callback.ticket;
  };
  return std::ranges::find_if(ready_, is_no_later) - ready_.begin();
}

size_t TaskQueues::MessageInTurn(size_t place) {
  const auto first_by = [&](uint32_t MessageRank::* rank) {
    size_t first = place;
    for (size_t other = 0; other < ready_.size(); ++other) {
      const PageTask& task = ready_[other].task;
      if (task.source == TaskSource::kPort && task.message.*rank < ready_[first].task.message.*rank)
        first = other;
    }
    return first;
  };
  const size_t standards = first_by(&MessageRank::posted);
  const size_t chromiums = first_by(&MessageRank::queued_by_chromium);
  const bool takes_standards =
      !ports_follow_chromium_ || (ports_follow_standard_ && place == standards);
  const size_t taken = takes_standards ? standards : chromiums;
  ports_follow_standard_ = ports_follow_standard_ && taken == standards;
  ports_follow_chromium_ = ports_follow_chromium_ && taken == chromiums;
  return taken;
}

PageTask TaskQueues::Take() {
  size_t place = 0;
  if (ready_.size() > 1 && (ready_.size() <= kMostAlwaysCompared || world_.Choose(2) == 1)) {
    std::erase_if(ready_, [this](const Entry& entry) { return cancelled_.erase(entry.key) > 0; });
    const std::vector<size_t> places = Candidates();
    if (places.size() > 1) place = places[world_.Choose(static_cast<int>(places.size()))];
  }
  if (ready_[place].task.source == TaskSource::kAbortTimeout) place = AbortTimeoutInTurn(place);
  if (ready_[place].task.source == TaskSource::kPort) place = MessageInTurn(place);
  const PageTask task = ready_[place].task;
  ready_.erase(ready_.begin() + static_cast<std::ptrdiff_t>(place));
  return task;
}

void TaskQueues::Snapshot(LoopSnapshot& snapshot) const {
  const auto live = [this](const auto& entries) {
    std::vector<Entry> kept(entries.begin(), entries.end());
    std::erase_if(kept, [this](const Entry& entry) { return cancelled_.contains(entry.key); });
    return kept;
  };
  // The order of the line decides only what is usual, unless an interval is in it.
  std::vector<Entry> ready = live(ready_);
  const auto is_interval = [](const Entry& entry) {
    return entry.task.kind == CallbackKind::kInterval;
  };
  if (std::ranges::none_of(ready, is_interval)) std::ranges::sort(ready, {}, &Entry::key);
  snapshot.values.push_back(ready.size());
  for (const Entry& entry : ready) snapshot.values.push_back(entry.task.callback.ticket);

  std::vector<Entry> delayed = live(delayed_);
  std::ranges::sort(delayed, {}, &Entry::key);
  snapshot.values.push_back(delayed.size());
  for (const Entry& entry : delayed) {
    snapshot.values.push_back(entry.task.callback.ticket);
    snapshot.times.push_back(entry.deadline);
  }
}

}  // namespace tickwise::engine
