// The part of HostedLoop that lists what is pending, as it will be once the waiting calls are done.

#include "engine/hosted/pending.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <ranges>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "engine/hosted/hosted_loop.h"

namespace tickwise::engine {
namespace {

// Keeps the first few of a great many.
class Shortlist {
 public:
  explicit Shortlist(size_t most) : most_(most) {}

  void Add(const Pending& pending, uint64_t count = 1) {
    const size_t copies = std::min<uint64_t>(count, most_);
    list_.omitted += count - copies;
    list_.first.insert(list_.first.end(), copies, pending);
    if (list_.first.size() >= 2 * most_) Cut();
  }

  PendingList Take() && {
    Cut();
    std::ranges::sort(list_.first, {}, Rank);
    return std::move(list_);
  }

 private:
  static std::pair<std::optional<Micros>, uint64_t> Rank(const Pending& pending) {
    return {pending.due, pending.age};
  }

  void Cut() {
    if (list_.first.size() <= most_) return;
    std::ranges::nth_element(list_.first, list_.first.begin() + most_, {}, Rank);
    list_.omitted += list_.first.size() - most_;
    list_.first.resize(most_);
  }

  const size_t most_;
  PendingList list_;
};

// What the waiting calls will do to one handle.
struct LaterUses {
  // Takes them from last to first.
  void Note(Op::Kind kind) {
    cancels = cancels || kind == Op::Kind::kCancel;
    refreshes = refreshes || kind == Op::Kind::kRefresh;
    if (refs || unrefs) return;
    refs = kind == Op::Kind::kRef;
    unrefs = kind == Op::Kind::kUnref;
  }

  bool cancels = false;
  bool refreshes = false;
  bool refs = false;
  bool unrefs = false;
};

bool IsTimer(CallbackKind kind) {
  return kind == CallbackKind::kTimeout || kind == CallbackKind::kInterval;
}

bool IsListener(CallbackKind kind) {
  using enum CallbackKind;
  return kind == kBeforeExit || kind == kExit || kind == kUncaughtException;
}

// Timers count from a whole millisecond.
std::optional<Micros> DueTime(CallbackKind kind, Micros start, Micros wait) {
  if (IsTimer(kind)) return std::chrono::floor<Millis>(start) + wait;
  if (wait == Micros(0)) return std::nullopt;
  return start + wait;
}

void AddUnlessCancelled(Pending pending, const LaterUses& uses, uint64_t count, Shortlist& list) {
  if (IsTimer(pending.kind) || pending.kind == CallbackKind::kImmediate) {
    if (uses.cancels) return;
    pending.is_unrefed = uses.unrefs || (pending.is_unrefed && !uses.refs);
  }
  list.Add(pending, count);
}

}  // namespace

PendingList HostedLoop::ListPending(size_t most) const {
  Shortlist list(most);
  absl::flat_hash_map<uint32_t, LaterUses> uses;
  const auto name_of = [this](uint32_t handle) {
    return handle == Op::kNoHandle ? std::string_view() : store_.handles().NameOf(handle);
  };

  uint64_t age = std::numeric_limits<uint64_t>::max();
  for (const std::vector<Call>& calls : std::views::reverse(calls_)) {
    for (const Call& call : std::views::reverse(calls)) {
      const std::vector<ProgramCallback>& callbacks = call.loaded->batch.program.callbacks;
      for (const Op& op : std::views::reverse(callbacks[0].ops)) {
        if (op.first_run > 1) continue;
        const uint32_t handle =
            op.handle == Op::kNoHandle ? op.handle : call.loaded->handles[op.handle];
        if (UsesHandle(op)) uses[handle].Note(op.kind);
        if (!TakesCallback(op) || op.kind == Op::Kind::kListen) continue;
        const CallbackKind kind = KindScheduledBy(op);
        const Micros wait = IsTimer(kind) ? Micros(platform_->Delay(op.delay_ms))
                                          : op.io.latency.value_or(Micros(0));
        const Pending pending{.label = callbacks[op.callback].label,
                              .kind = kind,
                              .handle = name_of(handle),
                              .due = DueTime(kind, now(), wait),
                              .awaits_completion = kind == CallbackKind::kIo && !op.io.latency,
                              .awaits_advance = true,
                              .age = age--};
        // The name stands for the last of its repeats, and before this call for something else.
        AddUnlessCancelled(pending, std::exchange(uses[handle], {}), 1, list);
        if (op.repeat > 1) list.Add(pending, op.repeat - 1);
      }
    }
  }

  for (const auto& [id, scheduled] : store_.all()) {
    const auto found = uses.find(scheduled.handle);
    const LaterUses later = found == uses.end() ? LaterUses() : found->second;
    const bool is_due = due_ && loop_.event().callback.id == id;
    const bool restarts = scheduled.is_timer && later.refreshes;
    const bool waits = scheduled.is_queued && !scheduled.has_fired && !IsListener(scheduled.kind);
    if (!waits && !is_due && !(restarts && scheduled.has_fired)) continue;
    Pending pending{
        .label = scheduled.label(),
        .kind = scheduled.kind,
        .handle = name_of(scheduled.handle),
        .due = DueTime(scheduled.kind, restarts ? now() : scheduled.start, scheduled.wait),
        .is_unrefed = scheduled.is_unrefed,
        .awaits_completion = scheduled.awaits_completion,
        .age = id};
    if (is_due) {
      pending.due.reset();
    } else if (const std::optional<Time> deadline = platform_->Deadline(scheduled.ticket)) {
      pending.due = ConcreteWorld::SinceStart(*deadline);
    }
    AddUnlessCancelled(pending, later, 1, list);
  }
  return std::move(list).Take();
}

}  // namespace tickwise::engine
