#include "engine/testing/program_builder.h"

#include <utility>

#include "engine/program/program_subject.h"

namespace tickwise::engine::build {
namespace {

Step MakeStep(Op::Kind kind, Body body = {}) {
  Step step;
  step.op.kind = kind;
  step.body = std::move(body);
  return step;
}

Step MakeTimer(Op::Kind kind, double delay_ms, Body body) {
  Step step = MakeStep(kind, std::move(body));
  step.op.delay_ms = delay_ms;
  return step;
}

bool HasBody(Op::Kind kind) {
  return (Op::Kind::kSetTimeout <= kind && kind <= Op::Kind::kCloseHandle) ||
         kind == Op::Kind::kListen;
}

CallbackId Flatten(const Body& body, Program& program) {
  const auto id = static_cast<CallbackId>(program.callbacks.size());
  program.callbacks.push_back({body.empty() ? "" : body[0].op.text, {}});
  for (const Step& step : body) {
    Op op = step.op;
    if (HasBody(op.kind)) op.callback = Flatten(step.body, program);
    program.callbacks[id].ops.push_back(std::move(op));
  }
  return id;
}

}  // namespace

Step Step::As(uint32_t handle) const {
  Step step = *this;
  step.op.handle = handle;
  return step;
}

Step Step::Times(uint32_t repeat) const {
  Step step = *this;
  step.op.repeat = repeat;
  return step;
}

Step Step::OnRuns(uint64_t first, uint64_t last) const {
  Step step = *this;
  step.op.first_run = first;
  step.op.last_run = last;
  return step;
}

Step Log(std::string text) {
  Step step = MakeStep(Op::Kind::kLog);
  step.op.text = std::move(text);
  return step;
}

Step SetTimeout(double delay_ms, Body body) {
  return MakeTimer(Op::Kind::kSetTimeout, delay_ms, std::move(body));
}
Step SetInterval(double delay_ms, Body body) {
  return MakeTimer(Op::Kind::kSetInterval, delay_ms, std::move(body));
}
Step SetImmediate(Body body) { return MakeStep(Op::Kind::kSetImmediate, std::move(body)); }
Step NextTick(Body body) { return MakeStep(Op::Kind::kNextTick, std::move(body)); }
Step QueueMicrotask(Body body) { return MakeStep(Op::Kind::kQueueMicrotask, std::move(body)); }
Step CloseHandle(Body body) { return MakeStep(Op::Kind::kCloseHandle, std::move(body)); }
Step Update(Op::Kind kind, uint32_t handle) { return MakeStep(kind).As(handle); }
Step Throw() { return MakeStep(Op::Kind::kThrow); }

Step StartIo(IoRequest request, Body body) {
  Step step = MakeStep(Op::Kind::kStartIo, std::move(body));
  step.op.io = request;
  return step;
}

Step On(CallbackKind event, Body body) {
  Step step = MakeStep(Op::Kind::kListen, std::move(body));
  step.op.event = event;
  return step;
}

Step Busy(Micros duration) {
  Step step = MakeStep(Op::Kind::kBusy);
  step.op.duration = duration;
  return step;
}

Step Exit(int code) {
  Step step = MakeStep(Op::Kind::kExit);
  step.op.exit_code = code;
  return step;
}

Program Main(const Body& body) {
  Program program;
  Flatten(body, program);
  return program;
}

std::unique_ptr<Subject> MainOn(std::string_view profile, const Body& body) {
  return MakeProgramSubject(Main(body), *FindNodeProfile(profile));
}

void Transcript::OnOutput(Stream stream, std::string_view text) {
  if (stream == Stream::kStdout) lines.emplace_back(text.substr(0, text.size() - 1));
}

Transcript Record(Subject& subject, const RunOptions& options) {
  Transcript transcript;
  transcript.result = RunOnce(subject, options, transcript);
  return transcript;
}

}  // namespace tickwise::engine::build
