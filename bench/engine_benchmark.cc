// The loop alone, on programs. bench/compare.py runs the same work on Node.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/log/check.h"
#include "bench/memory.h"
#include "benchmark/benchmark.h"
#include "engine/program/program_subject.h"
#include "engine/testing/program_builder.h"

namespace tickwise::engine::build {
namespace {

// Notes the memory in use when the program prints, which it does once all is scheduled.
struct MemoryProbe : Observer {
  void OnOutput(Stream /*stream*/, std::string_view /*text*/) override {
    bytes = bench::HeapBytes();
  }

  size_t bytes = 0;
};

void Measure(benchmark::State& state, const Program& program) {
  const std::unique_ptr<Subject> subject =
      MakeProgramSubject(program, *FindNodeProfile(kDefaultProfile));
  const size_t bytes_before = bench::HeapBytes();
  MemoryProbe probe;
  for ([[maybe_unused]] auto iteration : state) {
    const absl::StatusOr<RunResult> result = RunOnce(*subject, {}, probe);
    CHECK_GT(result.value().callbacks, static_cast<uint64_t>(state.range(0)));
  }
  state.counters["bytes"] = static_cast<double>(probe.bytes - bytes_before);
}

// Delays of 1, 2, ... 1000 ms, over and over. Each round is scheduled by a tick.
void Timers(benchmark::State& state) {
  constexpr int kDelays = 1000;
  const uint64_t rounds = state.range(0) / kDelays;
  Body round;
  for (int delay = 1; delay <= kDelays; ++delay) round.push_back(SetTimeout(delay, {}));
  round.push_back(Log("scheduled").OnRuns(rounds, rounds));
  Measure(state, Main({NextTick(round).Times(rounds)}));
}
BENCHMARK(Timers)->Arg(100'000)->Arg(1'000'000);

void ChainedImmediates(benchmark::State& state) {
  const uint64_t count = state.range(0);
  Program program = Main(
      {SetImmediate({SetImmediate({}).OnRuns(1, count - 1), Log("last").OnRuns(count, count)})});
  program.callbacks[1].ops[0].callback = 1;
  Measure(state, program);
}
BENCHMARK(ChainedImmediates)->Arg(1'000'000);

}  // namespace
}  // namespace tickwise::engine::build
