// The timers of Node 11 and later: a list for each delay, the lists ranked by expiry, and one libuv
// handle for all. NodeLoop picks this by its profile, and calls it on the loop's thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "engine/node/timers.h"

namespace tickwise::engine {

class SharedHandleTimers final : public Timers {
 public:
  explicit SharedHandleTimers(NodeLoop& loop);

  void Clear(TimerId timer) override;
  void Refresh(TimerId timer, Site site) override;
  void SetRef(TimerId timer, bool refed, Site site) override;

  bool AnyDue() override;
  Task RunDue() override;
  std::optional<Time> NextDeadline() const override { return handle_deadline_; }
  bool KeepsLoopAlive() const override { return handle_deadline_ && refed_count_ > 0; }
  void Snapshot(LoopSnapshot& snapshot) const override;
  bool HaveFixedOrder() const override;

 private:
  struct List;
  // Shared, because a pass may still hold a list that clearing has deleted.
  using ListPtr = std::shared_ptr<List>;
  struct ByExpiry {
    World* world;
    bool operator()(const ListPtr& a, const ListPtr& b) const;
  };
  using Ranking = std::set<ListPtr, ByExpiry>;
  struct List {
    TimerLink members;
    Millis duration{0};
    Time expiry;
    uint64_t serial = 0;
    std::optional<Ranking::iterator> rank;
  };

  void Insert(Timer& timer, Site site) override;
  void Append(Timer& timer, Time start);
  void Rank(const ListPtr& list, Time expiry);
  void Delete(List& list);
  void Retire(Timer& timer);

  Task RunLists(Time now);
  Task RunList(ListPtr list, Time now);
  void RestartHandle();

  absl::flat_hash_map<Millis::rep, List*> lists_;
  Ranking ranking_;
  uint64_t next_serial_ = 0;
  uint64_t refed_count_ = 0;
  // Node's nextExpiry, and when its libuv handle fires. Clearing a timer changes neither.
  std::optional<Time> next_expiry_;
  std::optional<Time> handle_deadline_;
};

}  // namespace tickwise::engine
