#include "service/loops/loop_streams.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/loops/goal_reader.h"

namespace tickwise::service {

LoopStream::~LoopStream() {
  if (session_ != nullptr) session_->RemoveListener(listener_);
}

absl::Status LoopStream::Open(const std::string& loop_id) {
  ASSIGN_OR_RETURN(session_, loops_.Find(caller_, loop_id));
  session_->AddListener(listener_);
  return absl::OkStatus();
}

bool LoopStream::HasReadAll(const AdvanceState* advance) const {
  const bool is_over = advance != nullptr && advance->last_sequence;
  return cursor_ >= (is_over ? *advance->last_sequence : loop().log().last_sequence());
}

absl::StatusOr<bool> LoopStream::ReadEvents(const AdvanceState* advance, Events& events) {
  const bool owns_advance = advance != nullptr && advance->owner == &listener_;
  bool runs_on = owns_advance && !advance->last_sequence;
  if (runs_on && HasReadAll(advance)) runs_on = session().RunSlice(&listener_);
  const uint64_t last =
      advance != nullptr ? advance->last_sequence.value_or(kNoLastSequence) : kNoLastSequence;
  RETURN_IF_ERROR(loop().log().Read(cursor_, last, events));
  if (owns_advance) loop().TrimAndCharge(std::min(cursor_, last));
  return runs_on;
}

v1::Stop LoopStream::DescribeEnd() const {
  v1::Stop stop = DescribeHalt(engine::Halt::kEnded, {});
  *stop.mutable_loop() = session().Describe();
  return stop;
}

absl::Status WatchStream::Receive(const v1::WatchEventsRequest& request) {
  RETURN_IF_ERROR(Open(request.loop_id()));
  const TimedMutex::Lock lock(mutex());
  const uint64_t last = loop().log().last_sequence();
  if (request.after_sequence() > last) {
    return InvalidField("after_sequence", absl::StrCat("the loop's last event is ", last));
  }
  ReadAfter(request.after_sequence());
  return absl::OkStatus();
}

absl::StatusOr<Flow> WatchStream::Next(v1::WatchEventsResponse& response) {
  const TimedMutex::Lock lock(mutex());
  RETURN_IF_ERROR(loop().CheckExists());
  RETURN_IF_ERROR(ReadEvents(nullptr, *response.mutable_events()).status());
  if (loop().result() != nullptr && HasReadAll(nullptr)) {
    *response.mutable_result() = *loop().result();
    return Flow::kLastMessage;
  }
  return response.events().empty() ? Flow::kWait : Flow::kMessage;
}

absl::Status AdvanceStream::Receive(const v1::AdvanceRequest& request) {
  ASSIGN_OR_RETURN(const RequestKey key, ReadRequestKey(request));
  RETURN_IF_ERROR(Open(request.loop_id()));
  const TimedMutex::Lock lock(mutex());
  ASSIGN_OR_RETURN(const auto earlier, session().requests().Find(key));
  if (earlier != nullptr) {
    advance_ = earlier->advance;
    if (advance_ == session().advance()) advance_->owner = &listener();
  } else {
    ASSIGN_OR_RETURN(advance_,
                     session().BeginAdvance(request.goal(), /*in_attach=*/false, listener()));
    session().Remember(key, {.advance = advance_});
  }
  ReadAfter(advance_->after_sequence);
  return absl::OkStatus();
}

absl::StatusOr<Flow> AdvanceStream::Next(v1::AdvanceResponse& response) {
  const TimedMutex::Lock lock(mutex());
  RETURN_IF_ERROR(loop().CheckExists());
  // A call and its retry can arrive in either order, and either may be dead without our knowing. So
  // neither ends the other: whichever asks for more runs the loop.
  if (advance_ == session().advance()) advance_->owner = &listener();
  ASSIGN_OR_RETURN(const bool runs_on, ReadEvents(advance_.get(), *response.mutable_events()));
  if (HasReadAll(advance_.get())) {
    if (advance_->stop) {
      *response.mutable_stop() = *advance_->stop;
      return Flow::kLastMessage;
    }
    if (session().on_wall_clock() && loop().result() != nullptr) {
      *response.mutable_stop() = DescribeEnd();
      return Flow::kLastMessage;
    }
    if (advance_->last_sequence && response.events().empty()) return LeftUnfinished();
  }
  if (!response.events().empty()) return Flow::kMessage;
  return runs_on ? Flow::kAgain : Flow::kWait;
}

}  // namespace tickwise::service
