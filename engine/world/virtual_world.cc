#include "engine/world/virtual_world.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace tickwise::engine {
namespace {

// A script that reads its clock this often with no loop work between is spinning. Its steps then
// grow, so that a long busy-wait costs little real time; up to 10 s it still sees every
// millisecond.
constexpr int64_t kExactScriptReads = 1000;
constexpr int64_t kMillisecondScriptReads = kExactScriptReads + 10'000;

Micros ScriptReadStep(int64_t reads_in_a_row, Micros now) {
  if (reads_in_a_row <= kExactScriptReads) return Micros(1);
  const Micros to_next_millisecond = Millis(1) - now % Millis(1);
  return to_next_millisecond + Millis(reads_in_a_row / kMillisecondScriptReads);
}

}  // namespace

VirtualWorld::VirtualWorld(uint64_t seed) : stall_random_(seed) {
  // From a calm machine to a thrashing one.
  constexpr std::array kPercents = {5, 15, 30, 50};
  constexpr std::array kLongestMs = {1, 2, 4, 12, 40, 150};
  stall_percent_ = kPercents.at(stall_random_.Below(kPercents.size()));
  longest_stall_ms_ = kLongestMs.at(stall_random_.Below(kLongestMs.size()));
}

void VirtualWorld::AdvanceTo(Micros time) { passed_ += std::max(time - Elapsed(), Micros(0)); }

void VirtualWorld::Complete(OperationId operation) { operations_.Complete(operation, Elapsed()); }

Time VirtualWorld::ReadClock(Moment moment) {
  if (moment.kind != Moment::Kind::kCall) script_reads_in_a_row_ = 0;
  if (stall_percent_ != 0) [[unlikely]]
    passed_ += RandomStall();
  const auto now = std::chrono::duration_cast<Millis>(Elapsed());
  if (record_ != nullptr) [[unlikely]]
    Record(now);
  return At(now);
}

// Out of line, so that ReadClock needs no stack frame.
[[gnu::noinline]] void VirtualWorld::Record(Millis reading) {
  record_->readings.push_back({reading, false, {}});
}

OperationId VirtualWorld::Start(const Operation& operation) {
  Operation delayed = operation;
  if (delayed.latency) *delayed.latency += RandomStall();
  return operations_.Start(delayed, Elapsed());
}

bool VirtualWorld::Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) {
  if (pause_from_ && Elapsed() >= *pause_from_) return false;
  if (request.may_block && !Wait(request.deadline)) return false;
  now = ReadClock({.kind = Moment::Kind::kPoll});
  if (!operations_.empty()) operations_.TakeFinished(Elapsed(), ready);
  if (record_ != nullptr) {
    record_->readings.back().is_poll = true;
    record_->readings.back().ready = ready;
  }
  return true;
}

bool VirtualWorld::Wait(const std::optional<Time>& deadline) {
  next_wake_up_ = operations_.NextFinish();
  if (deadline) {
    next_wake_up_ = std::min<Micros>(next_wake_up_.value_or(Micros::max()), OffsetOf(*deadline));
  }
  if (!next_wake_up_ || (horizon_ && *next_wake_up_ > std::max(*horizon_, Elapsed()))) return false;
  AdvanceTo(*next_wake_up_);
  return true;
}

int VirtualWorld::Choose(int count) {
  const int choice = stall_percent_ == 0 ? 0 : stall_random_.Below(count);
  if (record_ != nullptr) record_->choices.push_back(choice);
  return choice;
}

void VirtualWorld::NoteFileJobsMatter() {
  if (record_ != nullptr) record_->splits_file_calls = true;
}

void VirtualWorld::Busy(Micros duration) { passed_ += duration; }

World::MarkId VirtualWorld::Mark(ScriptClock clock, Site /*site*/) {
  RecordBusyWaitReading();
  marks_.push_back(clock == ScriptClock::kDate ? std::chrono::floor<Millis>(Elapsed()) : Elapsed());
  return static_cast<MarkId>(marks_.size() - 1);
}

void VirtualWorld::SpinUntil(MarkId mark, Micros duration) {
  RecordBusyWaitReading();
  if (duration > Micros(0)) AdvanceTo(marks_[mark] + duration);
}

void VirtualWorld::RecordBusyWaitReading() {
  if (record_ != nullptr) record_->busy_wait_readings.push_back(record_->script_clock.size());
}

Micros VirtualWorld::ReadScriptClock(ScriptClock /*clock*/, Site /*site*/) {
  passed_ += ScriptReadStep(++script_reads_in_a_row_, Elapsed());
  if (record_ != nullptr) record_->script_clock.push_back(Elapsed());
  return Elapsed();
}

Micros VirtualWorld::RandomStall() {
  if (stall_percent_ == 0 || stall_random_.Below(100) >= stall_percent_) return Micros(0);
  return Millis(1 + stall_random_.Below(longest_stall_ms_));
}

}  // namespace tickwise::engine
