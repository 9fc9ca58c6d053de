#include "service/convert/program_reader.h"

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/browser/page_program.h"
#include "engine/browser/profile.h"
#include "service/convert/errors.h"

namespace tickwise::service {
namespace {

using Origin = engine::Batch::Origin;

constexpr double kMaxDurationMs = 1e12;
constexpr std::string_view kDurationRange = "must be from 0 to 1e12 milliseconds";
constexpr size_t kMaxNameBytes = 1024;
constexpr std::string_view kNameRange = "a name must have 1 to 1024 bytes";
constexpr uint32_t kMaxJobs = 1000;
constexpr int kMaxExitCode = 255;

bool IsName(std::string_view name) { return !name.empty() && name.size() <= kMaxNameBytes; }
bool IsDuration(double milliseconds) { return milliseconds >= 0 && milliseconds <= kMaxDurationMs; }
engine::Micros ToMicros(double milliseconds) {
  return engine::Micros(std::llround(milliseconds * 1000));
}

class ProgramReader {
 public:
  ProgramReader(const BatchSource& source, const engine::NodeProfile& profile, bool hosted)
      : source_(source), profile_(profile), hosted_(hosted) {}

  absl::StatusOr<engine::Batch> Read() && {
    Add(Origin::kPrivate, "main");
    RETURN_IF_ERROR(DeclareCallbacks());
    RETURN_IF_ERROR(ReadBody(0, source_.operations));
    engine::CallbackId id = 0;
    for (const v1::Callback& callback : source_.callbacks) {
      RETURN_IF_ERROR(ReadBody(++id, callback.operations()));
    }
    // A hosted loop's later calls can bind what this one does not.
    for (const absl::Status& unbound : unbound_handles_) {
      if (!hosted_ && !unbound.ok()) return unbound;
    }
    return std::move(batch_);
  }

 private:
  engine::CallbackId Add(Origin origin, std::string_view label, std::vector<engine::Op> ops = {}) {
    batch_.program.callbacks.push_back({std::string(label), std::move(ops)});
    batch_.origins.push_back(origin);
    return batch_.origins.size() - 1;
  }

  // Operations with the same short target share one callback.
  engine::CallbackId Intern(Origin origin, std::string_view label, bool prints = false) {
    const auto [entry, is_new] = interned_.try_emplace({origin, label});
    if (!is_new) return entry->second;
    std::vector<engine::Op> ops;
    if (prints) ops.push_back({.kind = engine::Op::Kind::kLog, .text = std::string(label)});
    return entry->second = Add(origin, label, std::move(ops));
  }

  std::string CallbackField(size_t index) const {
    return absl::StrCat(hosted_ ? "" : "program.", "callbacks[", index, "]");
  }

  // For a field of the current operation, such as ".repeat". Paths are only built for errors.
  absl::Status Refuse(std::string_view field, std::string_view problem) const {
    if (body_ == 0 && source_.single) {
      return InvalidField(absl::StrCat(source_.field, field), problem);
    }
    const std::string list =
        body_ == 0 ? std::string(source_.field) : CallbackField(body_ - 1) + ".operations";
    const auto* action = operation_->GetDescriptor()->FindFieldByNumber(operation_->action_case());
    const std::string within = in_action_ ? absl::StrCat(".", action->name()) : "";
    return InvalidField(absl::StrCat(list, "[", index_, "]", within, field), problem);
  }

  absl::Status DeclareCallbacks() {
    for (const v1::Callback& callback : source_.callbacks) {
      const std::string& label = callback.label();
      const engine::CallbackId id = Add(Origin::kNamed, label);
      if (label.empty()) return InvalidField(CallbackField(id - 1) + ".label", "is required");
      if (!labels_.try_emplace(label, id).second) {
        return InvalidField(CallbackField(id - 1) + ".label", Quote(label) + " is defined twice");
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadBody(engine::CallbackId id, const Operations& operations) {
    std::vector<engine::Op> ops(operations.size());
    body_ = id;
    for (index_ = 0; index_ < operations.size(); ++index_) {
      operation_ = &operations[index_];
      in_action_ = false;
      RETURN_IF_ERROR(ReadRuns(*operation_, ops[index_]));
      in_action_ = operation_->action_case() != v1::Operation::ACTION_NOT_SET;
      RETURN_IF_ERROR(ReadAction(*operation_, ops[index_]));
      if (profile_.name == engine::kBrowserProfile &&
          !engine::LackedByBrowser(ops[index_]).empty()) {
        return Refuse("", absl::StrCat("a browser has no ", engine::LackedByBrowser(ops[index_])));
      }
    }
    batch_.program.callbacks[id].ops = std::move(ops);
    return absl::OkStatus();
  }

  absl::Status ReadRuns(const v1::Operation& operation, engine::Op& op) const {
    if (operation.has_repeat()) op.repeat = operation.repeat();
    if (operation.has_first_run()) op.first_run = operation.first_run();
    if (operation.has_last_run()) op.last_run = operation.last_run();
    if (op.repeat == 0) return Refuse(".repeat", "must be at least 1");
    if (op.first_run == 0) return Refuse(".first_run", "runs count from 1");
    if (op.last_run < op.first_run) return Refuse(".last_run", "is before the first run");
    return absl::OkStatus();
  }

  absl::Status ReadAction(const v1::Operation& operation, engine::Op& op) {
    using enum engine::Op::Kind;
    switch (operation.action_case()) {
      case v1::Operation::kLog:
        op.kind = kLog;
        op.text = operation.log();
        return absl::OkStatus();
      case v1::Operation::kSetTimeout:
        return ReadTimer(kSetTimeout, operation.set_timeout(), op);
      case v1::Operation::kSetInterval:
        return ReadTimer(kSetInterval, operation.set_interval(), op);
      case v1::Operation::kSetImmediate:
        return ReadCall(kSetImmediate, operation.set_immediate(), op);
      case v1::Operation::kNextTick:
        return ReadTask(kNextTick, operation.next_tick(), op);
      case v1::Operation::kQueueMicrotask:
        return ReadTask(kQueueMicrotask, operation.queue_microtask(), op);
      case v1::Operation::kStartIo:
        return ReadIo(operation.start_io(), op);
      case v1::Operation::kCloseHandle:
        return ReadTask(kCloseHandle, operation.close_handle(), op);
      case v1::Operation::kCancel:
        return ReadUse(kCancel, operation.cancel(), op);
      case v1::Operation::kRef:
        return ReadUse(kRef, operation.ref(), op);
      case v1::Operation::kUnref:
        return ReadUse(kUnref, operation.unref(), op);
      case v1::Operation::kRefresh:
        return ReadUse(kRefresh, operation.refresh(), op);
      case v1::Operation::kBusyMs:
        op.kind = kBusy;
        return ReadMicros("", operation.busy_ms(), op.duration);
      case v1::Operation::kThrow:
        op.kind = kThrow;
        op.text = operation.throw_();
        return absl::OkStatus();
      case v1::Operation::kExit:
        op.kind = kExit;
        op.exit_code = operation.exit();
        if (op.exit_code >= 0 && op.exit_code <= kMaxExitCode) return absl::OkStatus();
        return Refuse("", "must be from 0 to 255");
      case v1::Operation::kOnBeforeExit:
        op.event = engine::CallbackKind::kBeforeExit;
        return ReadTask(kListen, operation.on_before_exit(), op);
      case v1::Operation::kOnExit:
        op.event = engine::CallbackKind::kExit;
        return ReadTask(kListen, operation.on_exit(), op);
      case v1::Operation::kOnUncaughtException:
        op.event = engine::CallbackKind::kUncaughtException;
        return ReadTask(kListen, operation.on_uncaught_exception(), op);
      case v1::Operation::ACTION_NOT_SET:
        break;
    }
    return Refuse("", "needs an action, such as log or set_timeout");
  }

  absl::Status ReadMicros(std::string_view field, double milliseconds,
                          engine::Micros& duration) const {
    if (!IsDuration(milliseconds)) return Refuse(field, kDurationRange);
    duration = ToMicros(milliseconds);
    return absl::OkStatus();
  }

  absl::Status ReadTimer(engine::Op::Kind kind, const v1::Timer& timer, engine::Op& op) {
    op.delay_ms = timer.delay_ms();
    return ReadCall(kind, timer, op);
  }

  absl::Status ReadTask(engine::Op::Kind kind, const v1::Task& task, engine::Op& op) {
    if (!task.handle().empty()) return Refuse(".handle", "this call returns no handle");
    return ReadCall(kind, task, op);
  }

  absl::Status ReadIo(const v1::Io& io, engine::Op& op) {
    using enum engine::IoRequest::Kind;
    if (!v1::IoKind_IsValid(io.kind())) return Refuse(".kind", "is not an IoKind");
    op.io.kind = io.kind() == v1::IO_KIND_READ_FILE ? kReadFile
                 : io.kind() == v1::IO_KIND_SOCKET  ? kSocket
                 : io.kind() == v1::IO_KIND_PENDING ? kPending
                                                    : kPool;
    if (io.has_jobs()) {
      if (op.io.kind != kPool) return Refuse(".jobs", "is only for IO_KIND_POOL");
      if (io.jobs() < 1 || io.jobs() > kMaxJobs) return Refuse(".jobs", "must be from 1 to 1000");
      op.io.jobs = static_cast<int>(io.jobs());
    }
    engine::Micros latency{0};
    RETURN_IF_ERROR(ReadMicros(".latency_ms", io.latency_ms(), latency));
    op.io.latency = latency;
    if (io.latency_ms() != 0 && (op.io.kind == kPending || io.completed_by_client())) {
      return Refuse(".latency_ms", "is not for IO_KIND_PENDING or completed_by_client");
    }
    if (io.completed_by_client()) {
      constexpr std::string_view kField = ".completed_by_client";
      if (!hosted_) return Refuse(kField, "is only for hosted loops");
      if (op.io.kind == kPending) return Refuse(kField, "is not for IO_KIND_PENDING");
      if (io.handle().empty() && !IsSingleCall()) return Refuse(kField, "needs a handle");
      op.io.latency = std::nullopt;
    }
    return ReadCall(engine::Op::Kind::kStartIo, io, op);
  }

  bool IsSingleCall() const { return source_.single && body_ == 0; }

  // Timer, Task and Io have these fields in common.
  template <typename Call>
  absl::Status ReadCall(engine::Op::Kind kind, const Call& call, engine::Op& op) {
    op.kind = kind;
    if (!call.handle().empty()) {
      if (hosted_ && call.handle().starts_with('#')) {
        return Refuse(".handle", "names that begin with \"#\" are the server's");
      }
      RETURN_IF_ERROR(ReadHandle(".handle", call.handle(), op));
      unbound_handles_[op.handle] = absl::OkStatus();
    }
    if (call.has_callback()) return ReadLabel(call.callback(), op);
    if (call.has_client_callback()) {
      if (!hosted_) return Refuse(".client_callback", "is only for hosted loops");
      RETURN_IF_ERROR(CheckName(".client_callback", call.client_callback()));
      op.callback = Intern(Origin::kClient, call.client_callback());
    } else if (call.has_log()) {
      op.callback = Intern(Origin::kPrivate, call.log(), /*prints=*/true);
    } else {
      if (empty_callback_ == 0) empty_callback_ = Add(Origin::kPrivate, "");
      op.callback = empty_callback_;
    }
    return absl::OkStatus();
  }

  absl::Status ReadLabel(std::string_view label, engine::Op& op) {
    if (const auto found = labels_.find(label); found != labels_.end()) {
      op.callback = found->second;
    } else if (source_.is_shared(label)) {
      op.callback = Intern(Origin::kShared, label);
    } else {
      return Refuse(".callback", absl::StrCat("no callback has the label ", Quote(label),
                                              "; define it, or use `log` to only print it"));
    }
    return absl::OkStatus();
  }

  absl::Status ReadUse(engine::Op::Kind kind, const std::string& name, engine::Op& op) {
    op.kind = kind;
    if (kind == engine::Op::Kind::kRefresh && !profile_.has_refresh_and_immediate_ref) {
      return Refuse("", absl::StrCat(profile_.name, " has no refresh()"));
    }
    const size_t known = batch_.handles.size();
    RETURN_IF_ERROR(ReadHandle("", name, op));
    if (op.handle == known && !hosted_) {
      unbound_handles_.back() = Refuse("", "no operation binds the handle " + Quote(name));
    }
    return absl::OkStatus();
  }

  absl::Status CheckName(std::string_view field, std::string_view name) const {
    return IsName(name) ? absl::OkStatus() : Refuse(field, kNameRange);
  }

  absl::Status ReadHandle(std::string_view field, const std::string& name, engine::Op& op) {
    RETURN_IF_ERROR(CheckName(field, name));
    const auto [entry, is_new] = handles_.try_emplace(name, batch_.handles.size());
    if (is_new) {
      batch_.handles.push_back(name);
      unbound_handles_.emplace_back();
    }
    op.handle = entry->second;
    return absl::OkStatus();
  }

  const BatchSource& source_;
  const engine::NodeProfile& profile_;
  const bool hosted_;
  engine::Batch batch_;
  absl::flat_hash_map<std::string_view, engine::CallbackId> labels_;
  absl::flat_hash_map<std::pair<Origin, std::string_view>, engine::CallbackId> interned_;
  absl::flat_hash_map<std::string_view, uint32_t> handles_;
  // For each handle, the error to give if nothing binds it.
  std::vector<absl::Status> unbound_handles_;
  engine::CallbackId empty_callback_ = 0;

  // Where the reader is.
  engine::CallbackId body_ = 0;
  int index_ = 0;
  const v1::Operation* operation_ = nullptr;
  bool in_action_ = false;
};

}  // namespace

absl::StatusOr<engine::Program> ReadProgram(const v1::Program& program,
                                            const engine::NodeProfile& profile) {
  if (program.version() > 1) {
    return InvalidField("program.version",
                        absl::StrCat("this Tickwise reads version 1, not ", program.version()));
  }
  const BatchSource source{
      .field = "program.main", .operations = program.main(), .callbacks = program.callbacks()};
  ASSIGN_OR_RETURN(engine::Batch batch, ProgramReader(source, profile, /*hosted=*/false).Read());
  return std::move(batch.program);
}

absl::StatusOr<engine::Batch> ReadBatch(const BatchSource& source,
                                        const engine::NodeProfile& profile) {
  return ProgramReader(source, profile, /*hosted=*/true).Read();
}

absl::Status CheckName(std::string_view field, std::string_view name) {
  return IsName(name) ? absl::OkStatus() : InvalidField(field, kNameRange);
}

absl::StatusOr<engine::Micros> ReadDuration(std::string_view field, double milliseconds) {
  if (!IsDuration(milliseconds)) return InvalidField(field, kDurationRange);
  return ToMicros(milliseconds);
}

}  // namespace tickwise::service
