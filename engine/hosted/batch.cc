#include "engine/hosted/batch.h"

namespace tickwise::engine {

bool UsesHandle(const Op& op) {
  using enum Op::Kind;
  return op.kind == kCancel || op.kind == kRef || op.kind == kUnref || op.kind == kRefresh;
}

bool BindsHandle(const Op& op) { return op.handle != Op::kNoHandle && !UsesHandle(op); }

bool TakesCallback(const Op& op) {
  using enum Op::Kind;
  return !UsesHandle(op) && op.kind != kLog && op.kind != kBusy && op.kind != kThrow &&
         op.kind != kExit;
}

CallbackKind KindScheduledBy(const Op& op) {
  switch (op.kind) {
    case Op::Kind::kSetTimeout:
      return CallbackKind::kTimeout;
    case Op::Kind::kSetInterval:
      return CallbackKind::kInterval;
    case Op::Kind::kSetImmediate:
      return CallbackKind::kImmediate;
    case Op::Kind::kNextTick:
      return CallbackKind::kNextTick;
    case Op::Kind::kQueueMicrotask:
      return CallbackKind::kMicrotask;
    case Op::Kind::kStartIo:
      return CallbackKind::kIo;
    case Op::Kind::kCloseHandle:
      return CallbackKind::kClose;
    default:
      return op.event;
  }
}

uint64_t CountScheduled(const Batch& batch) {
  uint64_t count = 0;
  for (const Op& op : batch.program.callbacks[0].ops) {
    if (TakesCallback(op) && op.kind != Op::Kind::kListen) count += op.repeat;
  }
  return count;
}

size_t EstimateBytes(const Batch& batch) {
  size_t bytes = 2 * sizeof(batch);
  for (const ProgramCallback& callback : batch.program.callbacks) {
    bytes += 2 * sizeof(callback) + callback.label.size();
    for (const Op& op : callback.ops) bytes += sizeof(op) + op.text.size();
  }
  for (const std::string& name : batch.handles) bytes += sizeof(std::string) + name.size();
  return bytes;
}

}  // namespace tickwise::engine
