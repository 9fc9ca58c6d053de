#include "conformance/testees/hosted_run.h"

#include <optional>
#include <set>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "base/status_macros.h"
#include "conformance/programs/operations.h"

namespace tickwise::conformance {
namespace {

using Op = v1::Operation;

class MainScriptSender {
 public:
  MainScriptSender(const Client& client, std::string loop_id)
      : client_(client), loop_id_(std::move(loop_id)) {}

  absl::Status Send(const Op& op) {
    if (!IsPlain(op)) return Schedule(op);
    if (const std::optional<Scheduled> scheduled = ScheduledBy(op)) {
      bound_.insert(scheduled->handle);
    }
    switch (op.action_case()) {
      case Op::kSetTimeout:
        return client_.SetTimeout(With<v1::SetTimeoutRequest>(op.set_timeout())).status();
      case Op::kSetInterval:
        return client_.SetInterval(With<v1::SetIntervalRequest>(op.set_interval())).status();
      case Op::kSetImmediate:
        return client_.SetImmediate(With<v1::SetImmediateRequest>(op.set_immediate())).status();
      case Op::kNextTick:
        return client_.NextTick(With<v1::NextTickRequest>(op.next_tick()));
      case Op::kQueueMicrotask:
        return client_.QueueMicrotask(With<v1::QueueMicrotaskRequest>(op.queue_microtask()));
      case Op::kCloseHandle:
        return client_.CloseHandle(With<v1::CloseHandleRequest>(op.close_handle()));
      case Op::kStartIo:
        return client_.StartIo(With<v1::StartIoRequest>(op.start_io())).status();
      case Op::kCancel:
        return Cancel(op);
      case Op::kRef:
        return Update(op.ref(), v1::HANDLE_UPDATE_REF);
      case Op::kUnref:
        return Update(op.unref(), v1::HANDLE_UPDATE_UNREF);
      case Op::kRefresh:
        return Update(op.refresh(), v1::HANDLE_UPDATE_REFRESH);
      default:
        return Schedule(op);
    }
  }

 private:
  template <typename Request>
  Request New() const {
    Request request;
    request.set_loop_id(loop_id_);
    return request;
  }

  template <typename Request, typename Arguments>
  Request With(const Arguments& arguments) const {
    auto request = New<Request>();
    if constexpr (requires { request.timer(); }) {
      *request.mutable_timer() = arguments;
    } else if constexpr (requires { request.task(); }) {
      *request.mutable_task() = arguments;
    } else {
      *request.mutable_io() = arguments;
    }
    return request;
  }

  absl::Status Schedule(const Op& op) const {
    auto request = New<v1::ScheduleRequest>();
    *request.add_operations() = op;
    return client_.Schedule(request);
  }

  absl::Status Cancel(const Op& op) const {
    auto request = New<v1::CancelRequest>();
    request.set_handle(op.cancel());
    return IgnoreUnbound(op.cancel(), client_.Cancel(request));
  }

  absl::Status Update(const std::string& handle, v1::HandleUpdate update) const {
    auto request = New<v1::UpdateHandleRequest>();
    request.set_handle(handle);
    request.set_update(update);
    return IgnoreUnbound(handle, client_.UpdateHandle(request));
  }

  // In a program an unbound name does nothing, where a hosted loop may call it a mistake.
  absl::Status IgnoreUnbound(const std::string& handle, const absl::Status& status) const {
    return absl::IsNotFound(status) && !bound_.contains(handle) ? absl::OkStatus() : status;
  }

  const Client& client_;
  const std::string loop_id_;
  std::set<std::string> bound_;
};

}  // namespace

absl::StatusOr<v1::AdvanceResponse> RunOnHostedLoop(const Client& client,
                                                    const std::string& profile,
                                                    const v1::Program& program) {
  v1::CreateLoopRequest create;
  create.set_profile(profile);
  *create.mutable_callbacks() = program.callbacks();
  ASSIGN_OR_RETURN(const v1::Loop loop, client.CreateLoop(create));
  const absl::Cleanup delete_loop = [&] { client.DeleteLoop(loop.id()).IgnoreError(); };

  MainScriptSender sender(client, loop.id());
  for (const Op& op : program.main()) {
    RETURN_IF_ERROR(sender.Send(op));
  }
  v1::AdvanceRequest advance;
  advance.set_loop_id(loop.id());
  advance.mutable_goal()->set_finish(true);
  return client.Advance(advance);
}

}  // namespace tickwise::conformance
