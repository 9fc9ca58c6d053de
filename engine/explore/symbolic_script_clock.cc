// The part of SymbolicWorld that serves Date and performance.now().
//
// Date shows the loop clock's millisecond or the next. A busy-wait on it ends just as Date steps,
// when the loop clock is one behind, so a wait of n ms moves the loop clock by n or n - 1.

#include <algorithm>
#include <chrono>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "engine/explore/symbolic_world.h"
#include "engine/world/random.h"

namespace tickwise::engine {
namespace {

// Of the readings with no loop work between them, the first few are tried value by value. Many
// more are a spin, where each takes a millisecond so that it ends.
constexpr int64_t kTriedReadsInARow = 3;
constexpr int64_t kQuickReadsInARow = 50;
constexpr size_t kMostDueTimesToOffer = 4;
constexpr Millis kRacingStep{100};

}  // namespace

void SymbolicWorld::NoteTimerDue(Time due) {
  forks_before_fixed_order_.reset();
  due_times_.push_back(due);
}

World::MarkId SymbolicWorld::Mark(ScriptClock clock, Site site) {
  busy_wait_readings_.push_back(script_clock_.size());
  const Time instant = AddInstant(now_, Incident::Kind::kInstant, {.site = site});
  SpinMark& mark = marks_.emplace_back(SpinMark{clock, instant, last_instant_, std::nullopt});
  if (clock == ScriptClock::kDate) {
    mark.start = AddDate(Millis(1));
    Note({.kind = Incident::Kind::kShortBusyWait,
          .moment = {.site = site},
          .span = NoLater(mark.start, instant + Millis(1))});
  }
  return static_cast<MarkId>(marks_.size() - 1);
}

void SymbolicWorld::SpinUntil(MarkId mark, Micros duration) {
  busy_wait_readings_.push_back(script_clock_.size());
  forks_before_fixed_order_.reset();
  if (duration <= Micros(0)) return;
  SpinMark& from = marks_[mark];
  if (from.waited && duration <= *from.waited) return;
  // Checkpoints leave out a mark that has been waited on, or no two paths would meet after a spin.
  if (from.waited && from.checkpoints_at_wait != checkpoints_) {
    NoteGap("a busy-wait goes on from an earlier loop iteration");
  }
  from.waited = duration;
  from.checkpoints_at_wait = checkpoints_;

  Millis least = std::chrono::floor<Millis>(duration);
  if (from.clock == ScriptClock::kDate) {
    const Time date = from.start + least;
    if (!last_date_ || AtMost(*last_date_, date)) last_date_ = date;
    least -= Millis(1);
  }
  if (from.instant == last_instant_) busy_since_instant_ = std::max(busy_since_instant_, least);
  const Time end = from.start + least;
  if (AtMost(now_, end)) {
    now_ = end;
    busy_fraction_ = Micros(0);
  }
}

Micros SymbolicWorld::ReadScriptClock(ScriptClock /*clock*/, Site site) {
  forks_before_fixed_order_.reset();
  const Micros before = script_clock_.empty() ? Micros(0) : script_clock_.back();
  const int64_t reads = script_reads_in_a_row_ + 1;
  Micros value = before + (reads > kQuickReadsInARow ? Millis(1) : Micros(1));
  const Millis step = std::chrono::floor<Millis>(value) - std::chrono::floor<Millis>(before);
  now_ = now_ + step;
  if (last_date_) last_date_ = *last_date_ + step;
  switch (options_.clock_values) {
    case ClockValues::kTried:
      if (reads <= kTriedReadsInARow) value = TryClockValue(value, site);
      script_clock_digest_ = Digest(script_clock_digest_, value.count());
      break;
    case ClockValues::kIgnored:
      NoteAssumption("nothing depends on the values that the script reads from the clock");
      value = std::max(value, Elapsed());
      break;
    case ClockValues::kStandingStill:
      break;
    case ClockValues::kRacing:
      value = std::max(value, Elapsed()) + kRacingStep;
      break;
  }
  script_reads_in_a_row_ = reads;
  script_clock_.push_back(value);
  return value;
}

Micros SymbolicWorld::TryClockValue(Micros least, Site site) {
  path_.NoteGap(absl::StrCat("the script reads the clock", Where(site)));
  AddInstant(now_, Incident::Kind::kInstant, {.site = site});
  OfferDueTimes();
  const Time date = AddDate(Millis(0));
  Note({.kind = Incident::Kind::kDateAhead, .moment = {.site = site}, .span = NoLater(now_, date)});
  return std::max<Micros>(least, FixValue(date));
}

// A script mostly compares the clock with the delays that it gave its timers. So the reading forks
// where each of those falls due, which spares the search the way there, value by value.
void SymbolicWorld::OfferDueTimes() {
  std::erase_if(due_times_, [this](Time due) { return ValueOf(due) <= ValueOf(now_); });
  std::ranges::stable_sort(due_times_, {}, [this](Time due) { return ValueOf(due); });
  // The latest first, so that each is one deviation away.
  for (const Time due : due_times_ | std::views::take(kMostDueTimesToOffer) | std::views::reverse) {
    if (abandoned() || AtMost(due, now_)) return;
  }
}

// What Date shows at the instant now_.
Time SymbolicWorld::AddDate(Millis likely_lead) {
  if (abandoned()) return now_;
  const int variable = path_.solver().AddFree(ValueOf(now_ + likely_lead));
  busy_before_.resize(variable + 1);
  const Time date = MakeTime(variable, Millis(0));
  Require(now_, date);
  if (last_date_) Require(*last_date_, date);
  Require(date, now_ + Millis(1));
  last_date_ = date;
  return date;
}

// Settles `time` on one value, and leaves the others to later paths.
Millis SymbolicWorld::FixValue(Time time) {
  const auto at_most = [this](Time a, Time b) {
    return path_.Ask(NoLater(a, b), /*tries_value=*/true);
  };
  for (;;) {
    const Time value = Time() + Millis(ValueOf(time));
    const bool is_fixed = abandoned() || (at_most(time, value) && at_most(value, time));
    AbandonIfPathEnded();
    if (is_fixed) return OffsetOf(value);
  }
}

}  // namespace tickwise::engine
