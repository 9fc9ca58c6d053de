// The value types in which loops and worlds speak of when and where: durations, the opaque Time,
// and Site. Any thread may use them.
#pragma once

#include <chrono>
#include <cstdint>

namespace tickwise::engine {

using Millis = std::chrono::milliseconds;
using Micros = std::chrono::microseconds;

// A reading of the loop clock plus whole milliseconds. It is opaque to a loop, which can add a
// duration and ask the World to compare; only a World takes one apart.
class Time {
 public:
  // The moment at which the run began.
  constexpr Time() = default;

  constexpr Time operator+(Millis duration) const { return Time(bits_ + duration.count() * kUnit); }
  constexpr Time operator-(Millis duration) const { return *this + -duration; }

  // Whether they come from one reading. Others may be equal too, which only a World can tell.
  constexpr bool IsSameAs(Time other) const { return bits_ == other.bits_; }

  static constexpr int kMaxVariables = 1 << 20;
  // About 139 years, which leaves room to add any delay.
  static constexpr Millis kMaxOffset{int64_t{1} << 42};

 private:
  friend class World;
  static constexpr int64_t kUnit = kMaxVariables;

  constexpr explicit Time(int64_t bits) : bits_(bits) {}

  // offset * kUnit + variable: one word keeps a timer small and a comparison cheap.
  int64_t bits_ = 0;
};

// A place in the guest's source. Subject::Locate gives it a meaning; equal places have equal
// numbers in every run.
using Site = uint32_t;
inline constexpr Site kNoSite = 0;

}  // namespace tickwise::engine
