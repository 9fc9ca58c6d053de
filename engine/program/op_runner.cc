#include "engine/program/op_runner.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tickwise::engine {
namespace {

constexpr uint32_t kOpsBetweenChecks = 4096;

}  // namespace

Outcome OpRunner::Run(const Op& op, Site site) {
  for (uint32_t done = 0; done < op.repeat && !loop_.stopped(); ++done) {
    const Outcome outcome = RunOnce(op, site);
    if (outcome != Outcome::kReturned) return outcome;
    // A busy operation may be long, and virtual time has a limit.
    if (++ops_run_ % kOpsBetweenChecks == 0 || op.kind == Op::Kind::kBusy) loop_.CheckLimits();
  }
  return Outcome::kReturned;
}

Outcome OpRunner::RunOnce(const Op& op, Site site) {
  switch (op.kind) {
    case Op::Kind::kLog:
      loop_.Write(Stream::kStdout, line_.assign(op.text).append("\n"));
      break;
    case Op::Kind::kSetTimeout:
    case Op::Kind::kSetInterval: {
      const Timers::Options options{.repeats = op.kind == Op::Kind::kSetInterval};
      Bind(op.handle, loop_.timers().Start(op.delay_ms, options, op.callback, site));
      break;
    }
    case Op::Kind::kSetImmediate:
      Bind(op.handle, loop_.immediates().Add(op.callback, site));
      break;
    case Op::Kind::kNextTick:
      loop_.ticks().Add(op.callback, site);
      break;
    case Op::Kind::kQueueMicrotask:
      loop_.QueueMicrotask(op.callback, site);
      break;
    case Op::Kind::kStartIo:
      Bind(op.handle, loop_.io().Start(op.io, op.callback, site));
      break;
    case Op::Kind::kCloseHandle:
      loop_.io().CloseHandle(op.callback, site);
      break;
    case Op::Kind::kCancel:
    case Op::Kind::kRef:
    case Op::Kind::kUnref:
    case Op::Kind::kRefresh:
      Update(op.kind, Find(op.handle), site);
      break;
    case Op::Kind::kBusy:
      loop_.world().Busy(op.duration);
      break;
    case Op::Kind::kThrow:
      // Node ignores a throw in the exit listener of a fatal error.
      if (!loop_.exiting() || error_.empty()) error_ = op.text;
      loop_.NoteThrow([&op] { return absl::StrCat("Error: ", op.text); });
      return Outcome::kThrew;
    case Op::Kind::kExit:
      loop_.set_exit_code(op.exit_code);
      return Outcome::kExited;
    case Op::Kind::kListen:
      std::erase_if(listeners_, [&op](const auto& entry) { return entry.first == op.event; });
      listeners_.emplace_back(
          op.event, Callback{op.callback, site, static_cast<uint32_t>(loop_.event().sequence)});
      break;
  }
  return Outcome::kReturned;
}

OpRunner::Handle OpRunner::Find(uint32_t handle) const {
  return handle < handles_.size() ? handles_[handle] : Handle();
}

void OpRunner::Unbind(uint32_t handle) { Bind(handle, Handle()); }

void OpRunner::Bind(uint32_t handle, const Handle& object) {
  if (handle == Op::kNoHandle) return Drop(object);
  if (handle >= handles_.size()) handles_.resize(handle + 1);
  Drop(std::exchange(handles_[handle], object));
}

void OpRunner::Drop(const Handle& object) {
  if (const TimerId* timer = std::get_if<TimerId>(&object)) loop_.timers().Release(*timer);
}

void OpRunner::Update(Op::Kind kind, Handle object, Site site) {
  if (const TimerId* timer = std::get_if<TimerId>(&object)) {
    if (kind == Op::Kind::kCancel) {
      loop_.timers().Clear(*timer);
    } else if (kind == Op::Kind::kRefresh) {
      loop_.timers().Refresh(*timer, site);
    } else {
      loop_.timers().SetRef(*timer, kind == Op::Kind::kRef, site);
    }
  } else if (const ImmediateId* immediate = std::get_if<ImmediateId>(&object)) {
    if (kind == Op::Kind::kCancel) {
      loop_.immediates().Clear(*immediate);
    } else if (kind != Op::Kind::kRefresh) {
      loop_.immediates().SetRef(*immediate, kind == Op::Kind::kRef);
    }
  }
}

std::optional<Callback> OpRunner::Listener(CallbackKind kind) const {
  const auto found = std::ranges::find(listeners_, kind, &std::pair<CallbackKind, Callback>::first);
  if (found == listeners_.end()) return std::nullopt;
  return found->second;
}

void OpRunner::ReportFatalError() {
  loop_.set_error({.message = absl::StrCat("Error: ", error_)});
  loop_.Write(Stream::kStderr, absl::StrCat("Uncaught Error: ", error_, "\n"));
}

}  // namespace tickwise::engine
