#include "engine/browser/page_op_runner.h"

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "engine/browser/page_program.h"

namespace tickwise::engine {

Outcome PageOpRunner::Run(const Op& op, Site site) {
  switch (op.kind) {
    case Op::Kind::kLog:
      loop_.Write(Stream::kStdout, op.text + "\n");
      break;
    case Op::Kind::kSetTimeout:
    case Op::Kind::kSetInterval: {
      const bool repeats = op.kind == Op::Kind::kSetInterval;
      handles_[op.handle] = {.timer =
                                 loop_.timers().Start(op.delay_ms, repeats, op.callback, site)};
      break;
    }
    case Op::Kind::kQueueMicrotask:
      loop_.QueueMicrotask(op.callback, site);
      break;
    case Op::Kind::kStartIo:
      handles_[op.handle] = {.request = loop_.StartRequest(op.io.latency, op.callback, site)};
      break;
    case Op::Kind::kCancel:
      loop_.timers().Clear(handles_[op.handle].timer);
      break;
    case Op::Kind::kBusy:
      loop_.world().Busy(op.duration);
      loop_.CheckLimits();
      break;
    case Op::Kind::kThrow:
      loop_.Write(Stream::kStderr, absl::StrCat("Uncaught Error: ", op.text, "\n"));
      loop_.NoteThrow([&op] { return absl::StrCat("Error: ", op.text); });
      return Outcome::kThrew;
    default:
      LOG(FATAL) << "a browser has no " << LackedByBrowser(op);
  }
  return Outcome::kReturned;
}

std::optional<OperationId> PageOpRunner::FindRequest(uint32_t handle) const {
  const auto found = handles_.find(handle);
  return found == handles_.end() ? std::nullopt : found->second.request;
}

}  // namespace tickwise::engine
