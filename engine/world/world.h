// A World settles whatever a real machine leaves to chance: what the clock shows, and which I/O is
// ready. So running, replaying and exploring share one loop, and equal answers give an equal run.
// The loop and its guest call it, only from the thread that drives the loop.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/world/random.h"
#include "engine/world/time.h"

namespace tickwise::engine {

// Operations are numbered from 0 in the order in which they start.
using OperationId = uint32_t;

// libuv's default: only this many pool jobs run at once, the oldest first.
inline constexpr int kPoolThreads = 4;

// Something outside the loop that poll will report.
struct Operation {
  enum class Kind : uint8_t { kPoolJob, kSocketEvent };

  Kind kind = Kind::kPoolJob;
  // The least time that it takes. Without one it lasts until the world's owner completes it.
  std::optional<Micros> latency = Micros(0);
  Site site = kNoSite;

  // The rest is for a search.

  // No script code runs when it ends: it only starts the next job of its request.
  bool is_hidden = false;
  // The hidden job that started it.
  std::optional<OperationId> follows = std::nullopt;
  // Of the callback that waits for it.
  uint32_t ticket = 0;
};

struct PollRequest {
  bool may_block = false;
  // Where a blocking poll gives up: the nearest timer.
  std::optional<Time> deadline;
};

// What the loop is doing when it reads its clock, for explaining a stall.
struct Moment {
  enum class Kind : uint8_t { kCall, kLoopStart, kTimersPhase, kIntervalStart, kPoll };

  Kind kind = Kind::kCall;
  Site site = kNoSite;
};

// The callbacks by which an explanation names the place of a stall.
enum class Landmark : uint8_t { kTimer, kInterval, kImmediate, kIo };

// The clocks that a script can read. Date's millisecond does not step when the loop clock's does.
enum class ScriptClock : uint8_t { kDate, kPerformance };

// How a write ends that standard output's pipe has no room for.
enum class PipeWrite : uint8_t {
  // The reader makes room during the write, or it is no pipe.
  kAtOnce,
  // It does so before libuv's second try, which ends in the pending phase.
  kOnRetry,
  // It does so later, and a poll reports that as an operation.
  kWhenRead,
};

// A pipe has 16 pages, and any two in a row hold more than one page's worth.
inline constexpr int64_t kLeastPipeCapacity = 32 * 1024;
// Node gives its child processes sockets for pipes. Those also charge for each write, and are full
// after some 270 small ones.
constexpr bool MayFillSocket(int64_t bytes, int64_t writes) {
  return bytes + 128 * writes > kLeastPipeCapacity;
}

// Everything that decides a loop's future besides the guest, as plain values and times.
struct LoopSnapshot {
  std::vector<uint64_t> values;
  std::vector<Time> times;
  // The guest's ids of the callbacks that wait, in the order of the queues, and their tickets.
  std::vector<uint32_t> callbacks;
  std::vector<uint32_t> tickets;
};

// What waits in a loop between two callbacks.
enum class Backlog : uint8_t {
  kAnything,
  // Timers whose order no timing can change any more, and nothing else.
  kOrderedTimers,
  // The same, behind ticks or microtasks.
  kTicksAndOrderedTimers,
};

class World {
 public:
  virtual ~World() = default;

  // The loop clock, which never goes back.
  virtual Time ReadClock(Moment moment) = 0;

  // Whether `a` is no later than `b`.
  bool AtMost(Time a, Time b) {
    return VariableOf(a) == VariableOf(b) ? a.bits_ <= b.bits_ : Decide(a, b);
  }

  virtual OperationId Start(const Operation& operation) = 0;

  // Waits as asked, appends the finished operations to `ready` in the order of their callbacks
  // (pool jobs next to each other), and reads the clock into `now`. Returns false, and changes
  // nothing, if the wait cannot end yet; the loop then pauses and asks again later.
  virtual bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) = 0;

  // Picks one of `count` >= 2 alternatives that take no time; 0 is the usual one.
  virtual int Choose(int count) = 0;

  // For the first write that goes beyond the `room` bytes that an unread pipe takes of this run.
  virtual PipeWrite OverfillPipe(int64_t /*room*/) { return PipeWrite::kAtOnce; }

  // Whether each pool job of an fs call takes effect by itself. A witness holds that only for a run
  // in which it matters, and is otherwise followed with each call taking effect at its first job.
  virtual bool SplitsFileCalls() const { return true; }
  virtual void NoteFileJobsMatter() {}
  // A job that has just started will fill a buffer of the script's, which a real one can do at any
  // time. Returns whether to do so at once, and not as the job ends.
  virtual bool LendBuffer() {
    NoteFileJobsMatter();
    return false;
  }

  // The guest works for exactly this long.
  virtual void Busy(Micros duration) = 0;

  // A busy-wait as one step: Mark is the script's first reading, whose value it never sees, and
  // SpinUntil ends when that clock shows at least `duration` more (whole milliseconds for Date).
  using MarkId = uint32_t;
  virtual MarkId Mark(ScriptClock clock, Site site) = 0;
  virtual void SpinUntil(MarkId mark, Micros duration) = 0;

  // A reading whose value the script sees. Like Random, it makes a search incomplete. The clock
  // counts from the start of the run, and moves with each reading, so that a busy-wait ends soon.
  virtual Micros ReadScriptClock(ScriptClock clock, Site site) = 0;
  // Every world gives the same sequence, so a witness need not hold it.
  virtual double Random(Site /*site*/) { return random_.Fraction(); }

  // The model does not cover all that a real runtime could do from here. A search that passes this
  // point is incomplete, and `check` cannot answer `impossible`. `cause` is a clause for people.
  virtual void NoteGap(std::string_view /*cause*/) {}
  // A gap so rare that `explore` only states it and stays complete; `check` answers `unknown`.
  virtual void NoteAssumption(std::string_view /*assumption*/) {}
  // Leaves this run out of a search, under `assumption`, if it has needed `stall` or more.
  virtual void AssumeStallBelow(Millis /*stall*/, std::string_view /*assumption*/) {}

  // Whether this world is one path of a search, which needs sites for its explanations.
  virtual bool IsSearching() const { return false; }
  // Lets a search recognize a state that it has been in. A loop calls it once an iteration while
  // IsSearching; equal snapshots must have equal futures.
  virtual void Checkpoint(const LoopSnapshot& /*snapshot*/) {}
  // Whether runs that have printed different things may count as being in one state.
  virtual bool IgnoresOutput() const { return false; }
  // Whether the next Checkpoint would be looked at, so that a costly snapshot is worth taking.
  virtual bool WantsCheckpoint() const { return false; }
  // While IsSearching: a timer was set for `due`, and a callback from `site` is about to run.
  virtual void NoteTimerDue(Time /*due*/) {}
  virtual void NoteLandmark(Landmark /*landmark*/, Site /*site*/) {}
  // While IsSearching: one more of the last poll's operations is dealt with, and a hidden job that
  // ended now would have an effect that a script can see.
  virtual void NoteReported() {}
  virtual void NoteHiddenJobsShow() {}
  // While IsSearching, after each callback.
  virtual void NoteBacklog(Backlog /*backlog*/) {}
  // One more of RunResult::tests has ended, so what happens from here on cannot change its result.
  virtual void NoteTestEnd() {}

  // Time since the run began, for traces only: no decision may depend on it.
  virtual Micros Elapsed() const = 0;

  // Called before each callback. Counted here so that it costs no virtual call.
  void CountCallback() { ++callbacks_; }

  // An abandoned run is of no further use, and its driver ends it at the next callback.
  void Abandon() { abandoned_ = true; }
  bool abandoned() const { return abandoned_; }

 protected:
  // Variable 0 is the start of the run; worlds with known times use no other.
  static constexpr Time MakeTime(int variable, Millis offset) { return Time(variable) + offset; }
  static constexpr int VariableOf(Time time) {
    return static_cast<int>(time.bits_ & (Time::kUnit - 1));
  }
  static constexpr Millis OffsetOf(Time time) {
    return Millis((time.bits_ - VariableOf(time)) / Time::kUnit);
  }

  int64_t callbacks() const { return callbacks_; }

  // AtMost for times of different variables.
  virtual bool Decide(Time a, Time b) = 0;

 private:
  SplitMix64 random_{0};
  int64_t callbacks_ = 0;
  bool abandoned_ = false;
};

}  // namespace tickwise::engine
