// The fuzz targets. Each takes any bytes, and crashes if they show a fault. libFuzzer calls them,
// and so does the test that replays the corpus, both on one thread.
#pragma once

#include <array>
#include <string_view>

namespace tickwise::tests {

// One for each way in which Node has run its timers and its loop.
inline constexpr auto kFuzzedProfiles =
    std::to_array<std::string_view>({"node24", "node18", "node10", "node8"});

// A program file in each format and on the wire: read, validated, run and explored.
void FuzzProgram(std::string_view input);
// A witness: parsed, and replayed on a program with several races.
void FuzzWitness(std::string_view input);
// A table: parsed, written, and parsed again.
void FuzzTable(std::string_view input);
// A sequence of calls and stream messages to one hosted loop.
void FuzzCalls(std::string_view input);

struct FuzzTarget {
  // Also the folder of its inputs under corpus/.
  std::string_view name;
  void (*run)(std::string_view);
};

inline constexpr auto kFuzzTargets = std::to_array<FuzzTarget>({
    {"program", FuzzProgram},
    {"witness", FuzzWitness},
    {"table", FuzzTable},
    {"calls", FuzzCalls},
});

}  // namespace tickwise::tests
