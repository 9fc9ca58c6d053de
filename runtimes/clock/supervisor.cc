#include "runtimes/clock/supervisor.h"

#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace tickwise::shared_clock {
namespace {

constexpr Nanos kLookPeriodAtRealSpeed = 10 * kMillisecond;
constexpr Nanos kSpinnerSearchPeriod = 100 * kMillisecond;
constexpr Nanos kCleaningPeriod = 500 * kMillisecond;

// The longer a run has been busy, the longer it is likely to stay so. On a crowded machine all of
// it is slower, and looking as often would only take CPU time from it.
Nanos NapAfter(Nanos busy, int crowding) {
  const Nanos work = busy / crowding;
  const Nanos early = std::clamp<Nanos>(work / 2, std::chrono::microseconds(60), 3 * kMillisecond);
  return std::min(std::max(early, std::min(work / 16, 20 * kMillisecond)) * crowding,
                  100 * kMillisecond);
}

// Runnable threads for each CPU, and at least 1.
int Crowding() {
  ProcFile load("/proc/loadavg");
  int runnable = 0;
  std::sscanf(std::string(load.Read()).c_str(), "%*s %*s %*s %d", &runnable);
  static const int cpus = std::max(get_nprocs(), 1);
  return std::max(runnable / cpus, 1);
}

// Signal 0 only asks. Returns whether the thread exists.
bool Signal(const Thread& thread, int signal) {
  return syscall(SYS_tgkill, thread.pid.load(), thread.owner.load(), signal) == 0 || errno != ESRCH;
}

// kNever if it has none.
Nanos DeadlineOf(const Thread& thread) {
  const Nanos deadline = thread.deadline;
  return thread.owner == 0 || deadline == Thread::kNotWaiting ? kNever : deadline;
}

}  // namespace

// Date and the loop's clock start on a tick, and jumps are by whole milliseconds. So the two tick
// together, and never between two readings by chance.
void StartClock(SharedClock& clock) {
  const Nanos date = RealTime(CLOCK_REALTIME);
  clock.start = WholeMilliseconds(RealTime(CLOCK_MONOTONIC));
  clock.nanoseconds = clock.start.count();
  clock.eras[0].since = date;
  clock.eras[0].date = WholeMilliseconds(date) + kMillisecond;
  clock.era_count = 1;
  clock.date_offset = clock.eras[0].date.load() - clock.start;
}

Supervisor::Supervisor(SharedClock& clock, pid_t keeper, Limits limits,
                       std::function<bool()> take_output)
    : clock_(clock),
      limits_(limits),
      take_output_(std::move(take_output)),
      tree_(keeper),
      spinners_(clock),
      last_jump_(RealTime(CLOCK_MONOTONIC)) {}

Nanos Supervisor::Step() {
  const Nanos now = RealTime(CLOCK_MONOTONIC);
  if (now - last_cleaning_ > kCleaningPeriod) {
    last_cleaning_ = now;
    crowding_ = Crowding();
    FreeEndedThreads({});
  }
  if (!clock_.AtRealSpeed() || now - last_look_ > kLookPeriodAtRealSpeed) LookAtRun();
  if (clock_.AtRealSpeed()) return KeepRealTime();
  return NapAfter(RealTime(CLOCK_MONOTONIC) - last_jump_, crowding_);
}

Nanos Supervisor::KeepRealTime() {
  const Nanos now = clock_.Now();
  if (CanBeginEra()) MoveClock(now);
  Nanos nap = kMillisecond;
  for (const Thread& thread : clock_.threads.entries()) {
    if (const Nanos deadline = DeadlineOf(thread); deadline <= now) {
      Signal(thread, kWakeSignal);
    } else {
      nap = std::min(nap, deadline - now);
    }
  }
  return nap;
}

void Supervisor::LookAtRun() {
  last_look_ = RealTime(CLOCK_MONOTONIC);
  spinners_.Watch(tree_, kSpinnerSearchPeriod * crowding_);
  const std::optional<Survey> survey =
      tree_.SurveyIfQuiet(spinners_.threads(), clock_.uses_network);
  if (survey && !take_output_()) OnQuiet(*survey);
}

void Supervisor::OnQuiet(const Survey& survey) {
  if (!survey.some_run) spinners_.Reset();
  FreeEndedThreads(survey.sleepers);
  const OutsideParties parties = FindOutsideParties(clock_, tree_, survey);
  if (parties.about_to_run) return;
  Remember(parties);
  if (!parties.names.empty() && !parties.debugger) return clock_.RunAtRealSpeed();
  if (clock_.AtRealSpeed()) {
    const Nanos now = clock_.Now();
    clock_.lead_over_real_time = Nanos(0);
    clock_.AdvanceTo(WholeMilliseconds(now) + kMillisecond);
    // We may just have woken a thread.
    return;
  }

  Thread* const waiter = EarliestWaiter();
  const Nanos deadline = waiter == nullptr ? kNever : DeadlineOf(*waiter);
  const Nanos now = clock_.Now();
  if (deadline > now && !CanBeginEra()) return;
  if (survey.some_run && deadline > now) {
    MoveClock(now + spinners_.Spend(deadline - now));
    if (clock_.Now() >= deadline) JumpTo(*waiter);
  } else if (waiter == nullptr) {
    if (!parties.debugger) NoteIdle(survey);
  } else if (!parties.debugger) {
    skipped_ += std::max(deadline - now, Nanos(0));
    JumpTo(*waiter);
  } else if (HasWaitedOut(deadline)) {
    JumpTo(*waiter);
  }
}

void Supervisor::Remember(const OutsideParties& parties) {
  const auto add = [this](const std::string& name) {
    if (std::ranges::count(outside_parties_, name) == 0) outside_parties_.push_back(name);
  };
  if (parties.debugger) return add("a debugger");
  std::ranges::for_each(parties.names, add);
}

// Threads that are due together go one at a time, in the order in which they began to wait.
void Supervisor::JumpTo(Thread& waiter) {
  if (++jumps_ > limits_.few_jumps && skipped_ > limits_.skipped) {
    hang_ = absl::StrCat(
        "`", CommandOf(waiter.pid), "` was still waiting for timers after ",
        absl::FormatDuration(absl::FromChrono(std::chrono::floor<std::chrono::seconds>(skipped_))),
        " on the clock");
    return;
  }
  // It may have been woken from outside since we looked.
  const Nanos deadline = DeadlineOf(waiter);
  if (deadline == kNever) return;
  MoveClock(deadline);
  Signal(waiter, kWakeSignal);
  last_jump_ = RealTime(CLOCK_MONOTONIC);
}

// Under a debugger, waiting takes its real time. But code still takes none, and nor does a stop at
// a breakpoint, so the run goes as it does without one.
bool Supervisor::HasWaitedOut(Nanos deadline) {
  return same_deadline_.Lasted(deadline / kMillisecond) >= deadline - clock_.Now();
}

void Supervisor::NoteIdle(const Survey& survey) {
  if (survey.sleepers.empty()) return;
  if (idle_.Lasted(static_cast<int64_t>(tree_.changes())) < limits_.idle) return;
  // The others are most likely waiting for the youngest Node.
  pid_t youngest = 0;
  for (const Thread& thread : clock_.threads.entries()) {
    if (thread.owner != 0) youngest = std::max<pid_t>(youngest, thread.pid);
  }
  hang_ = absl::StrCat("`", CommandOf(youngest != 0 ? youngest : survey.sleepers.back().id.pid),
                       "` waited with nothing left that could wake it");
}

Nanos Supervisor::Since::Lasted(int64_t current) {
  const Nanos now = RealTime(CLOCK_MONOTONIC);
  if (std::exchange(state, current) != current) time = now;
  return now - time;
}

Thread* Supervisor::EarliestWaiter() {
  Thread* earliest = nullptr;
  Nanos deadline = kNever;
  for (Thread& thread : clock_.threads.entries()) {
    // One that a signal has stopped cannot take its turn.
    if (DeadlineOf(thread) < deadline &&
        (DeadlineOf(thread) > clock_.Now() || StateOf(thread.pid, thread.owner) != 'T')) {
      earliest = &thread;
      deadline = DeadlineOf(thread);
    }
  }
  return earliest;
}

void Supervisor::FreeEndedThreads(const std::vector<Sleeper>& known_alive) {
  for (Thread& thread : clock_.threads.entries()) {
    const ThreadId id{thread.pid, thread.owner};
    if (id.pid == 0 || std::ranges::binary_search(known_alive, id, {}, &Sleeper::id)) continue;
    // A process that has ended still exists until its parent asks after it.
    if (Signal(thread, 0) && StateOf(id.pid, id.thread) != 'Z') continue;
    thread.deadline = Thread::kNotWaiting;
    thread.debuggable = false;
    thread.pid = 0;
    thread.owner = 0;
  }
}

// The kernel stamps files from a clock that ticks every few milliseconds. If any were written, a
// jump waits for its next tick, so that each stamp belongs to one side of the jump.
bool Supervisor::CanBeginEra() {
  if (clock_.era_has_files.exchange(false)) era_open_until_ = RealTime(CLOCK_REALTIME);
  return RealTime(CLOCK_REALTIME_COARSE) > era_open_until_;
}

void Supervisor::MoveClock(Nanos time) {
  clock_.AdvanceTo(time);
  const Nanos date = WholeMilliseconds(time + clock_.date_offset);
  const Nanos since = RealTime(CLOCK_REALTIME_COARSE);
  const int count = std::clamp<int>(clock_.era_count, 1, std::ssize(clock_.eras));
  Era& last = clock_.eras[count - 1];
  if (date <= last.date.load()) return;
  if (since <= last.since.load() || count == std::ssize(clock_.eras)) {
    last.date = date;
    return;
  }
  clock_.eras[count].since = since;
  clock_.eras[count].date = date;
  clock_.era_count = count + 1;
}

}  // namespace tickwise::shared_clock
