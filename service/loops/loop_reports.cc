#include "service/loops/loop_reports.h"

#include <memory>
#include <string>

#include "base/status_macros.h"
#include "base/text.h"
#include "engine/browser/profile.h"
#include "engine/hosted/history_export.h"
#include "service/convert/subject_reader.h"

namespace tickwise::service {
namespace {

using engine::Op;

constexpr size_t kMostPendingListed = 1000;
constexpr size_t kMaxListedLabelBytes = 1024;

// The reverse of ReadProgram, for an exported history: a handle is named after its callback.
class ProgramWriter {
 public:
  explicit ProgramWriter(const engine::Program& program) : callbacks_(program.callbacks) {}

  v1::Program Write() const {
    v1::Program message;
    message.set_version(1);
    for (const Op& op : callbacks_[0].ops) Write(op, *message.add_main());
    for (size_t index = 1; index < callbacks_.size(); ++index) {
      v1::Callback& callback = *message.add_callbacks();
      callback.set_label(callbacks_[index].label);
      for (const Op& op : callbacks_[index].ops) Write(op, *callback.add_operations());
    }
    return message;
  }

 private:
  static std::string HandleOf(const Op& op) { return "h" + std::to_string(op.handle); }

  // Timer, Task and Io have these fields in common.
  template <typename Call>
  Call& WriteCall(const Op& op, Call* call) const {
    call->set_callback(callbacks_[op.callback].label);
    if (op.handle != Op::kNoHandle) call->set_handle(HandleOf(op));
    return *call;
  }

  void WriteIo(const Op& op, v1::Io* io) const {
    using enum engine::IoRequest::Kind;
    WriteCall(op, io).set_kind(op.io.kind == kReadFile  ? v1::IO_KIND_READ_FILE
                               : op.io.kind == kSocket  ? v1::IO_KIND_SOCKET
                               : op.io.kind == kPending ? v1::IO_KIND_PENDING
                                                        : v1::IO_KIND_POOL);
    io->set_latency_ms(ToMilliseconds(op.io.latency.value_or(engine::Micros(0))));
    if (op.io.jobs > 1) io->set_jobs(op.io.jobs);
  }

  static v1::Task* ListenerOf(engine::CallbackKind event, v1::Operation& message) {
    if (event == engine::CallbackKind::kBeforeExit) return message.mutable_on_before_exit();
    if (event == engine::CallbackKind::kExit) return message.mutable_on_exit();
    return message.mutable_on_uncaught_exception();
  }

  void Write(const Op& op, v1::Operation& message) const {
    if (op.first_run == op.last_run) {
      message.set_first_run(op.first_run);
      message.set_last_run(op.last_run);
    }
    switch (op.kind) {
      case Op::Kind::kLog:
        return message.set_log(op.text);
      case Op::Kind::kSetTimeout:
        return WriteCall(op, message.mutable_set_timeout()).set_delay_ms(op.delay_ms);
      case Op::Kind::kSetInterval:
        return WriteCall(op, message.mutable_set_interval()).set_delay_ms(op.delay_ms);
      case Op::Kind::kSetImmediate:
        WriteCall(op, message.mutable_set_immediate());
        return;
      case Op::Kind::kNextTick:
        WriteCall(op, message.mutable_next_tick());
        return;
      case Op::Kind::kQueueMicrotask:
        WriteCall(op, message.mutable_queue_microtask());
        return;
      case Op::Kind::kStartIo:
        return WriteIo(op, message.mutable_start_io());
      case Op::Kind::kCloseHandle:
        WriteCall(op, message.mutable_close_handle());
        return;
      case Op::Kind::kCancel:
        return message.set_cancel(HandleOf(op));
      case Op::Kind::kRef:
        return message.set_ref(HandleOf(op));
      case Op::Kind::kUnref:
        return message.set_unref(HandleOf(op));
      case Op::Kind::kRefresh:
        return message.set_refresh(HandleOf(op));
      case Op::Kind::kBusy:
        return message.set_busy_ms(ToMilliseconds(op.duration));
      case Op::Kind::kThrow:
        return message.set_throw_(op.text);
      case Op::Kind::kExit:
        return message.set_exit(op.exit_code);
      case Op::Kind::kListen:
        WriteCall(op, ListenerOf(op.event, message));
        return;
    }
  }

  const std::vector<engine::ProgramCallback>& callbacks_;
};

bool IsProcessEnd(const v1::RunResult* result) {
  if (result == nullptr) return false;
  const v1::EndReason reason = result->reason();
  return reason == v1::END_REASON_FINISHED || reason == v1::END_REASON_EXITED ||
         reason == v1::END_REASON_FATAL_ERROR;
}

}  // namespace

void WritePending(const engine::HostedLoop& hosted, v1::GetLoopResponse& response) {
  const engine::PendingList list = hosted.ListPending(kMostPendingListed);
  for (const engine::Pending& pending : list.first) {
    v1::PendingCallback& message = *response.add_pending();
    message.set_label(base::ToUtf8(pending.label, kMaxListedLabelBytes));
    message.set_kind(ToMessage(pending.kind));
    message.set_handle(pending.handle);
    if (pending.due) message.set_due_ms(ToMilliseconds(*pending.due));
    message.set_unrefed(pending.is_unrefed);
    message.set_awaits_completion(pending.awaits_completion);
    message.set_awaits_advance(pending.awaits_advance);
  }
  response.set_pending_omitted(list.omitted);
}

absl::Status WriteHistory(const RecordedLoop& loop, std::string_view profile,
                          v1::ExportLoopResponse& response) {
  ASSIGN_OR_RETURN(const engine::History::Contents* history, loop.history());
  if (history->finished_runs == 0) {
    return absl::FailedPreconditionError("the loop has run nothing yet; advance it first");
  }
  const engine::ExportedHistory exported =
      ExportHistory(*history, profile == engine::kBrowserProfile, IsProcessEnd(loop.result()));
  *response.mutable_program() = ProgramWriter(exported.program).Write();
  response.set_profile(profile);
  // A witness is tied to the program as it is read.
  ASSIGN_OR_RETURN(const std::unique_ptr<engine::Subject> subject,
                   ReadSubject(response.program(), profile));
  ASSIGN_OR_RETURN(*response.mutable_witness(), WitnessFor(exported, *subject));
  return absl::OkStatus();
}

}  // namespace tickwise::service
