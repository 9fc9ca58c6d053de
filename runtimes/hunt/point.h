// A point is a place in a run where a machine can be slow. The preload names points, and the
// search, on its one thread, picks delays for them.

#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtimes/hunt/findings.h"

namespace tickwise::hunt {

// Names a test in every run. A suite has such a name too; a file as a whole has an empty `name`,
// and the command as a whole has neither.
struct TestKey {
  std::string file;
  std::string name;

  bool IsCommand() const { return file.empty(); }
  auto operator<=>(const TestKey&) const = default;
};

// Where two kinds explain a failure equally well, a report gives the earlier one.
enum class PointKind : uint8_t { kDate, kLaunch, kPool, kReady, kCallback, kStart, kAfter };

std::string_view NameOf(PointKind kind);
std::optional<PointKind> PointKindNamed(std::string_view name);

// Whether a delay there stops the whole thread, rather than making one thing late.
bool IsPause(PointKind kind);

// A hash that holds no line number; preload/naming.cjs says of what.
using PointId = std::string;

struct Point {
  PointId id;
  PointKind kind = PointKind::kCallback;
  // The test that was running, or else the file or the command.
  TestKey owner;
  // The timer, request or handle: its type in async_hooks, and where the user's code made it.
  std::string type;
  std::string file;
  int line = 0;
  // Among those that the line made in that test, from 1.
  int nth = 1;
  // Which of its callbacks, from 1. 0 is its start.
  int call = 0;
};

// In milliseconds.
using Delays = std::map<PointId, int>;

int TotalMs(const Delays& delays);

// The delay in the user's terms.
Delay Describe(const Point& point, int ms);

}  // namespace tickwise::hunt
