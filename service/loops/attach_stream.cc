#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/loops/loop_streams.h"

namespace tickwise::service {

absl::Status AttachStream::Receive(const v1::AttachRequest& request) {
  const bool is_first = !is_open();
  if (is_first) RETURN_IF_ERROR(Open(request.loop_id()));
  const TimedMutex::Lock lock(mutex());
  if (is_first) return TakeOver(request);
  RETURN_IF_ERROR(CheckAttached());
  if (request.has_result()) return TakeResult(request.result());
  if (!request.has_advance()) return InvalidField("step", "give an advance or a result");
  if (advance_ != nullptr) return absl::FailedPreconditionError("an advance is under way");
  return BeginAdvance(request).status();
}

absl::Status AttachStream::TakeOver(const v1::AttachRequest& request) {
  RETURN_IF_ERROR(loop().CheckExists());
  const uint64_t last = loop().log().last_sequence();
  if (request.after_sequence() > last) {
    return InvalidField("after_sequence", absl::StrCat("the loop's last event is ", last));
  }
  const std::shared_ptr<AdvanceState> unfinished = session().advance();
  bool resumes = unfinished != nullptr && unfinished->in_attach;
  uint64_t seen = last;
  if (request.has_advance()) {
    const LoopListener* owner = resumes ? std::exchange(unfinished->owner, nullptr) : nullptr;
    const absl::StatusOr<bool> is_retry = BeginAdvance(request);
    if (!is_retry.ok()) {
      if (resumes) unfinished->owner = owner;
      return is_retry.status();
    }
    resumes = *is_retry;
    if (resumes) seen = advance_->after_sequence;
  } else {
    // A client that lost its stream cannot know whether its last result arrived.
    const std::optional<v1::Invocation> due = DueInvocation();
    if (request.has_result() && due && due->event().sequence() == request.result().sequence()) {
      RETURN_IF_ERROR(TakeResult(request.result()));
    }
    if (resumes) {
      advance_ = unfinished;
      advance_->owner = &listener();
    }
  }
  session().listeners().attached = &listener();
  session().listeners().Wake(&listener());
  ReadAfter(request.has_after_sequence() ? request.after_sequence() : seen);
  attached_message_.emplace();
  *attached_message_->mutable_loop() = session().Describe();
  attached_message_->set_resumed(resumes);
  return absl::OkStatus();
}

absl::Status AttachStream::CheckAttached() {
  RETURN_IF_ERROR(loop().CheckExists());
  if (session().listeners().attached == &listener()) return absl::OkStatus();
  return absl::AbortedError("another Attach has taken over the loop");
}

absl::StatusOr<bool> AttachStream::BeginAdvance(const v1::AttachRequest& request) {
  // The other fields differ from one attempt to the next.
  v1::AttachRequest identity;
  identity.set_request_id(request.request_id());
  *identity.mutable_advance() = request.advance();
  ASSIGN_OR_RETURN(const RequestKey key, ReadRequestKey(identity));
  ASSIGN_OR_RETURN(const auto earlier, session().requests().Find(key));
  if (earlier != nullptr) {
    AdvanceState& state = *earlier->advance;
    if (request.attempt() < state.attempt) return absl::AbortedError("a later attempt has come");
    if (state.last_sequence && !state.stop) return LeftUnfinished();
    advance_ = earlier->advance;
    if (advance_ == session().advance()) advance_->owner = &listener();
  } else {
    // A wall-clock loop can end at any moment, and the stream is about to say so.
    if (session().on_wall_clock() && loop().result() != nullptr) return false;
    ASSIGN_OR_RETURN(advance_,
                     session().BeginAdvance(request.advance(), /*in_attach=*/true, listener()));
    session().Remember(key, {.advance = advance_});
  }
  advance_->attempt = request.attempt();
  return earlier != nullptr;
}

std::optional<v1::Invocation> AttachStream::DueInvocation() {
  const std::string* name = loop().is_alive() ? loop().hosted().due_client_callback() : nullptr;
  if (name == nullptr) return std::nullopt;
  v1::Invocation invocation;
  invocation.set_client_callback(*name);
  *invocation.mutable_event() = loop().current_event();
  invocation.set_now_ms(ToMilliseconds(loop().ClockForCallback()));
  invocation.set_repeat(invocation.event().sequence() == session().listeners().last_invoked);
  if (invocation.event().kind() == v1::CALLBACK_KIND_UNCAUGHT_EXCEPTION) {
    invocation.set_error(loop().hosted().last_error());
  }
  return invocation;
}

absl::Status AttachStream::TakeResult(const v1::CallbackResult& result) {
  const uint64_t invoked = session().listeners().last_invoked;
  if (!loop().is_alive() || loop().hosted().finished_callbacks() >= invoked) {
    return absl::FailedPreconditionError("no invocation awaits a result");
  }
  if (result.sequence() != invoked) {
    return InvalidField("result.sequence", absl::StrCat("the due callback's is ", invoked));
  }
  ASSIGN_OR_RETURN(engine::Batch done, loop().Read({.field = "result.operations",
                                                    .operations = result.operations(),
                                                    .callbacks = result.callbacks()}));
  if (result.has_error()) {
    done.program.callbacks[0].ops.push_back(
        {.kind = engine::Op::Kind::kThrow, .text = result.error()});
  }
  awaits_result_ = false;
  return session().FinishClientCallback(std::move(done), result.read_clock());
}

absl::StatusOr<Flow> AttachStream::Next(v1::AttachResponse& response) {
  if (!is_open()) return input_ended_ ? Flow::kEnd : Flow::kWait;
  const TimedMutex::Lock lock(mutex());
  RETURN_IF_ERROR(CheckAttached());
  if (attached_message_) {
    *response.mutable_attached() = *std::exchange(attached_message_, std::nullopt);
    return Flow::kMessage;
  }
  if (awaits_result_) return input_ended_ ? Flow::kEnd : Flow::kWait;

  ASSIGN_OR_RETURN(const bool runs_on, ReadEvents(advance_.get(), *response.mutable_events()));
  if (!runs_on && HasReadAll(advance_.get())) WriteStep(response);
  if (response.has_stop() && session().on_wall_clock()) return Flow::kLastMessage;
  if (response.has_stop() || response.has_invocation() || !response.events().empty()) {
    return Flow::kMessage;
  }
  if (runs_on) return Flow::kAgain;
  return input_ended_ && advance_ == nullptr ? Flow::kEnd : Flow::kWait;
}

void AttachStream::WriteStep(v1::AttachResponse& response) {
  const bool on_wall_clock = session().on_wall_clock();
  if (on_wall_clock && loop().result() != nullptr) {
    *response.mutable_stop() = DescribeEnd();
  } else if (advance_ != nullptr && advance_->stop) {
    *response.mutable_stop() = *std::exchange(advance_, nullptr)->stop;
  } else if (advance_ != nullptr || on_wall_clock) {
    std::optional<v1::Invocation> invocation = DueInvocation();
    if (!invocation) return;
    session().listeners().last_invoked = invocation->event().sequence();
    awaits_result_ = true;
    *response.mutable_invocation() = *std::move(invocation);
  }
}

}  // namespace tickwise::service
