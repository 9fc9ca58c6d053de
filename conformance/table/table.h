// Ordering tables in memory: the cases, and the orders that each profile allows. Plain data, which
// the reader makes and the runner's threads only read. docs/tables.md has the file format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clients/cpp/files/subject_file.h"

namespace tickwise::conformance {

inline constexpr int kTableVersion = 1;
inline constexpr const char* kDefaultEntry = "main.cjs";
// Not a profile of the service: the orders that a standard promises on every runtime.
inline constexpr const char* kStandardProfile = "standard";

// What one run prints on standard output, and its exit code.
struct Order {
  std::vector<std::string> lines;
  int exit_code = 0;

  bool operator==(const Order&) const = default;

  template <typename Message>
  static Order From(const Message& message) {
    return {{message.lines().begin(), message.lines().end()}, message.exit_code()};
  }
};

// What a case allows on one profile.
struct Expectation {
  std::vector<Order> orders;
  // There may be more orders, so Check judges one that is not listed.
  bool partial = false;
  // Our own service is known not to model this, and may leave it unanswered.
  bool inexact = false;
  // Of an unmodelled case: in how many schedules Node printed only these orders. Otherwise 0.
  int schedules = 0;

  bool operator==(const Expectation&) const = default;
};

struct Case {
  std::string topic;
  std::string short_name;
  std::string rule;
  // "FILE:LINE".
  std::string location;
  // A script holds its entry among its files, whose paths are relative and stay in their folder.
  files::SubjectMessage subject;
  // By printed line: the whole millisecond at which its callback starts on virtual time.
  std::map<std::string, int> times_ms;
  // By profile. The case does not apply to the others.
  std::map<std::string, Expectation> expectations;
  // What a runtime must have beyond what the script shows (conformance/needs).
  std::vector<std::string> needs;
  // No service is asked about it, so its orders are only those that were sampled.
  bool unmodelled = false;
  // The standard that promises its orders, if any does. They are then those of kStandardProfile.
  std::string standard;

  std::string name() const { return topic + "/" + short_name; }
};

}  // namespace tickwise::conformance
