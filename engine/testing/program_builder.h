// Lets the engine's tests and benchmarks write a program as nested calls, and record a run of it.
// Everything happens on the calling thread.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loop/run.h"
#include "engine/program/program.h"

namespace tickwise::engine::build {

struct Step {
  Op op;
  std::vector<Step> body;

  Step As(uint32_t handle) const;
  Step Times(uint32_t repeat) const;
  Step OnRuns(uint64_t first, uint64_t last) const;
};
using Body = std::vector<Step>;

Step Log(std::string text);
Step SetTimeout(double delay_ms, Body body);
Step SetInterval(double delay_ms, Body body);
Step SetImmediate(Body body);
Step NextTick(Body body);
Step QueueMicrotask(Body body);
Step StartIo(IoRequest request, Body body);
Step CloseHandle(Body body);
Step On(CallbackKind event, Body body);
// kCancel, kRef, kUnref or kRefresh.
Step Update(Op::Kind kind, uint32_t handle);
Step Busy(Micros duration);
Step Throw();
Step Exit(int code);

// A callback's label is the text of its first operation.
Program Main(const Body& body);
std::unique_ptr<Subject> MainOn(std::string_view profile, const Body& body);

// All that one run shows.
struct Transcript : Observer {
  void OnOutput(Stream stream, std::string_view text) override;
  bool WantsEvents() const override { return true; }
  void OnEvent(const Event& event, std::string_view /*label*/) override { events.push_back(event); }

  // Standard output; programs write whole lines.
  std::vector<std::string> lines;
  std::vector<Event> events;
  absl::StatusOr<RunResult> result;
};
Transcript Record(Subject& subject, const RunOptions& options = {});

}  // namespace tickwise::engine::build
