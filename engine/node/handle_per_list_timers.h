// The timers of Node 8 and 10: each list of timers has a libuv handle, and unref() gives a timer a
// handle of its own. NodeLoop picks this by its profile, and calls it on the loop's thread.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "engine/node/timers.h"

namespace tickwise::engine {

class HandlePerListTimers final : public Timers {
 public:
  explicit HandlePerListTimers(NodeLoop& loop);

  void Clear(TimerId timer) override;
  void Refresh(TimerId timer, Site site) override;
  void SetRef(TimerId timer, bool refed, Site site) override;

  bool AnyDue() override;
  Task RunDue() override;
  Task Resume(uint32_t list) override;
  std::optional<Time> NextDeadline() const override;
  bool KeepsLoopAlive() const override { return refed_active_count_ > 0; }
  void Snapshot(LoopSnapshot& snapshot) const override;

 private:
  struct Handle;
  using HandlePtr = std::shared_ptr<Handle>;
  struct ByDeadline {
    World* world;
    bool operator()(const HandlePtr& a, const HandlePtr& b) const;
  };
  using Heap = std::set<HandlePtr, ByDeadline>;
  // A libuv timer with the list that it serves, or else with the timer that owns it.
  struct Handle {
    TimerLink members;
    double delay_ms = 0;
    Timer* owner = nullptr;
    Time deadline;
    uint64_t start_serial = 0;
    std::optional<Heap::iterator> active;
    bool refed = true;
    bool closed = false;
    // Node 8: a shorter list threw, so this one runs from a tick.
    bool waits_for_tick = false;
    // Less than a millisecond was left, so it was started with no delay.
    bool spinning = false;
  };

  void Insert(Timer& timer, Site site) override;
  void Append(Timer& timer, Time due, bool due_is_rounded);
  void Unref(Timer& timer, Site site);
  void Unenroll(Timer& timer);
  void CloseTimer(Timer& timer);
  HandlePtr TakeHandleOfEmptiedList(Timer& timer);
  HandlePtr OwnHandle(const Timer& timer) const;

  static HandlePtr NewHandle();
  void StartHandle(const HandlePtr& handle, Time deadline);
  void RestartOwnHandle(const HandlePtr& handle);
  void StopHandle(Handle& handle);
  void SetHandleRef(Handle& handle, bool refed);
  void CloseHandle(Handle& handle);

  Task Fire(HandlePtr handle);
  Task RunList(HandlePtr list);
  Task RunUnrefdHandle(HandlePtr handle);
  Task RunTimer(Timer& timer, bool has_start);
  void Rearm(Timer& timer, Time start);
  void RestartForNextTimer(const HandlePtr& list, const Timer& next);
  void ResumeInTick(const HandlePtr& list);

  // By whether the list is ref'd, and by its delay.
  std::map<std::pair<bool, double>, HandlePtr> lists_;
  absl::flat_hash_map<const Timer*, HandlePtr> own_handles_;
  std::map<uint32_t, HandlePtr> resumptions_;
  uint32_t next_resumption_ = 0;
  Heap heap_;
  uint64_t next_start_serial_ = 0;
  uint64_t refed_active_count_ = 0;
};

}  // namespace tickwise::engine
