#include "service/loops/loop_calls.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/loops/loop_reports.h"

namespace tickwise::service {
namespace {

absl::Status SubmitTo(RecordedLoop& loop, const BatchSource& source) {
  ASSIGN_OR_RETURN(engine::Batch batch, loop.Read(source));
  return loop.hosted().Submit(std::move(batch));
}

}  // namespace

// Makes a change unless the request is a retry. `handle`, if not null, is the change's answer.
template <typename Request, typename Change>
absl::Status LoopCalls::ChangeOnce(const Request& request, std::string* handle, Change change) {
  ASSIGN_OR_RETURN(const RequestKey key, ReadRequestKey(request));
  ASSIGN_OR_RETURN(const auto found, loops_.Find(caller_, request.loop_id()));
  LoopSession& session = *found;

  const TimedMutex::Lock lock(session.mutex());
  ASSIGN_OR_RETURN(const auto earlier, session.requests().Find(key));
  if (earlier != nullptr) {
    if (handle != nullptr) *handle = earlier->handle;
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(session.loop().CheckTakesCalls());
  RETURN_IF_ERROR(change(session.loop()));
  session.Remember(key, {.handle = handle != nullptr ? *handle : ""});
  session.OnChanged();
  return absl::OkStatus();
}

template <typename Request>
absl::Status LoopCalls::ScheduleOne(const Request& request, std::string_view field,
                                    v1::Operation operation, std::string* handle) {
  Operations operations;
  operations.Add(std::move(operation));
  return ChangeOnce(request, handle, [&](RecordedLoop& loop) {
    ASSIGN_OR_RETURN(engine::Batch batch, loop.Read({.field = field,
                                                     .single = true,
                                                     .operations = operations,
                                                     .callbacks = request.callbacks()}));
    if (handle != nullptr) {
      engine::Op& op = batch.program.callbacks[0].ops[0];
      if (op.handle == engine::Op::kNoHandle) {
        op.handle = batch.handles.size();
        batch.handles.push_back(loop.NewHandleName());
      }
      *handle = batch.handles[op.handle];
    }
    return loop.hosted().Submit(std::move(batch));
  });
}

absl::Status LoopCalls::Handle(const v1::CreateLoopRequest& request,
                               v1::CreateLoopResponse& response) {
  ASSIGN_OR_RETURN(const auto created, loops_.Create(caller_, request));
  LoopSession& session = *created;
  const TimedMutex::Lock lock(session.mutex());
  *response.mutable_loop() = session.Describe();
  return session.loop().CheckExists();
}

absl::Status LoopCalls::Handle(const v1::GetLoopRequest& request, v1::GetLoopResponse& response) {
  ASSIGN_OR_RETURN(const auto found, loops_.Find(caller_, request.loop_id()));
  LoopSession& session = *found;
  const TimedMutex::Lock lock(session.mutex());
  *response.mutable_loop() = session.Describe();
  if (request.include_pending() && session.loop().is_alive()) {
    WritePending(session.loop().hosted(), response);
  }
  return session.loop().CheckExists();
}

absl::Status LoopCalls::Handle(const v1::ExportLoopRequest& request,
                               v1::ExportLoopResponse& response) {
  ASSIGN_OR_RETURN(const auto found, loops_.Find(caller_, request.loop_id()));
  LoopSession& session = *found;
  const TimedMutex::Lock lock(session.mutex());
  return WriteHistory(session.loop(), session.profile().name, response);
}

absl::Status LoopCalls::Handle(const v1::ListLoopsRequest& request,
                               v1::ListLoopsResponse& response) {
  response = loops_.List(caller_, request);
  return absl::OkStatus();
}

absl::Status LoopCalls::Handle(const v1::DeleteLoopRequest& request,
                               v1::DeleteLoopResponse& /*response*/) {
  return loops_.Delete(caller_, request);
}

absl::Status LoopCalls::Handle(const v1::ScheduleRequest& request,
                               v1::ScheduleResponse& /*response*/) {
  return ChangeOnce(request, nullptr, [&request](RecordedLoop& loop) {
    return SubmitTo(loop, {.field = "operations",
                           .operations = request.operations(),
                           .callbacks = request.callbacks()});
  });
}

absl::Status LoopCalls::Handle(const v1::SetTimeoutRequest& request,
                               v1::SetTimeoutResponse& response) {
  v1::Operation operation;
  *operation.mutable_set_timeout() = request.timer();
  return ScheduleOne(request, "timer", std::move(operation), response.mutable_handle());
}

absl::Status LoopCalls::Handle(const v1::SetIntervalRequest& request,
                               v1::SetIntervalResponse& response) {
  v1::Operation operation;
  *operation.mutable_set_interval() = request.timer();
  return ScheduleOne(request, "timer", std::move(operation), response.mutable_handle());
}

absl::Status LoopCalls::Handle(const v1::SetImmediateRequest& request,
                               v1::SetImmediateResponse& response) {
  v1::Operation operation;
  *operation.mutable_set_immediate() = request.task();
  return ScheduleOne(request, "task", std::move(operation), response.mutable_handle());
}

absl::Status LoopCalls::Handle(const v1::NextTickRequest& request,
                               v1::NextTickResponse& /*response*/) {
  v1::Operation operation;
  *operation.mutable_next_tick() = request.task();
  return ScheduleOne(request, "task", std::move(operation), nullptr);
}

absl::Status LoopCalls::Handle(const v1::QueueMicrotaskRequest& request,
                               v1::QueueMicrotaskResponse& /*response*/) {
  v1::Operation operation;
  *operation.mutable_queue_microtask() = request.task();
  return ScheduleOne(request, "task", std::move(operation), nullptr);
}

absl::Status LoopCalls::Handle(const v1::StartIoRequest& request, v1::StartIoResponse& response) {
  v1::Operation operation;
  *operation.mutable_start_io() = request.io();
  return ScheduleOne(request, "io", std::move(operation), response.mutable_handle());
}

absl::Status LoopCalls::Handle(const v1::CloseHandleRequest& request,
                               v1::CloseHandleResponse& /*response*/) {
  v1::Operation operation;
  *operation.mutable_close_handle() = request.task();
  return ScheduleOne(request, "task", std::move(operation), nullptr);
}

absl::Status LoopCalls::Handle(const v1::UpdateHandleRequest& request,
                               v1::UpdateHandleResponse& /*response*/) {
  Operations operations;
  switch (request.update()) {
    case v1::HANDLE_UPDATE_REF:
      operations.Add()->set_ref(request.handle());
      break;
    case v1::HANDLE_UPDATE_UNREF:
      operations.Add()->set_unref(request.handle());
      break;
    case v1::HANDLE_UPDATE_REFRESH:
      operations.Add()->set_refresh(request.handle());
      break;
    default:
      return InvalidField("update", "must be ref, unref or refresh");
  }
  return ChangeOnce(request, nullptr, [&operations](RecordedLoop& loop) {
    return SubmitTo(
        loop,
        {.field = "handle", .single = true, .operations = operations, .callbacks = Callbacks()});
  });
}

absl::Status LoopCalls::Handle(const v1::CancelRequest& request, v1::CancelResponse& /*response*/) {
  RETURN_IF_ERROR(CheckName("handle", request.handle()));
  return ChangeOnce(request, nullptr, [&request](RecordedLoop& loop) {
    return loop.hosted().Cancel(request.handle());
  });
}

absl::Status LoopCalls::Handle(const v1::CompleteIoRequest& request,
                               v1::CompleteIoResponse& /*response*/) {
  RETURN_IF_ERROR(CheckName("handle", request.handle()));
  return ChangeOnce(request, nullptr, [&request](RecordedLoop& loop) {
    return loop.hosted().CompleteIo(request.handle());
  });
}

}  // namespace tickwise::service
