#include "tests/soak/tracked_loop.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"

namespace tickwise::tests {

absl::Status TrackedLoop::Renew(const Client& client) {
  if (!id_.empty()) RETURN_IF_ERROR(client.DeleteLoop(id_));
  ASSIGN_OR_RETURN(const v1::Loop loop, client.CreateLoop({}));
  *this = TrackedLoop();
  id_ = loop.id();
  return absl::OkStatus();
}

// Scheduled against the order in which they must run.
v1::ScheduleRequest TrackedLoop::NextBatch(bool for_client) {
  v1::ScheduleRequest request;
  request.set_loop_id(id_);
  request.set_request_id(absl::StrCat("schedule-", scheduled_));
  const auto aim = [&](auto* call, int place) {
    const std::string number = absl::StrCat(scheduled_ + place);
    for_client ? call->set_client_callback(number) : call->set_log(number);
    return call;
  };
  aim(request.add_operations()->mutable_set_timeout(), 5)->set_delay_ms(20);
  aim(request.add_operations()->mutable_start_io(), 4)->set_latency_ms(10);
  aim(request.add_operations()->mutable_set_immediate(), 3);
  aim(request.add_operations()->mutable_queue_microtask(), 2);
  aim(request.add_operations()->mutable_next_tick(), 1);
  scheduled_ += request.operations_size();
  v1::Timer& cancelled = *request.add_operations()->mutable_set_timeout();
  cancelled.set_handle("cancelled");
  cancelled.set_log("a cancelled timer ran");
  request.add_operations()->set_cancel("cancelled");
  return request;
}

absl::Status TrackedLoop::Verify(const absl::StatusOr<v1::AdvanceResponse>& advanced) {
  RETURN_IF_ERROR(advanced.status());
  RETURN_IF_ERROR(order_.Take(advanced->events()));
  return order_.CheckComplete(scheduled_, advanced->stop().loop().last_sequence());
}

absl::Status TrackedLoop::Rewatch(const Client& client) const {
  v1::WatchEventsRequest request;
  request.set_loop_id(id_);
  EventOrder again;
  absl::Status in_order;
  const absl::Status cut = client.WatchEvents(request, [&](const v1::WatchEventsResponse& message) {
    in_order = again.Take(message.events());
    return in_order.ok() && again.events() < events();
  });
  if (!absl::IsCancelled(cut)) return absl::InternalError("not cancelled: " + cut.ToString());
  return in_order.ok() ? again.CheckComplete(scheduled_, events()) : in_order;
}

absl::Status TrackedLoop::Advance(const Client& client) {
  RETURN_IF_ERROR(client.Schedule(NextBatch(/*for_client=*/false)));
  v1::AdvanceRequest request;
  request.set_loop_id(id_);
  return Verify(client.Advance(request));
}

absl::Status TrackedLoop::AdvanceWithRetries(const Client& client) {
  v1::ScheduleRequest batch = NextBatch(/*for_client=*/false);
  // More than one message's worth of events, so that the advance can be cut short.
  v1::Operation& padding = *batch.add_operations();
  padding.mutable_next_tick();
  padding.set_repeat(1200);
  RETURN_IF_ERROR(client.Schedule(batch));
  RETURN_IF_ERROR(client.Schedule(batch));
  v1::AdvanceRequest request;
  request.set_loop_id(id_);
  request.set_request_id(absl::StrCat("advance-", scheduled_));
  const absl::Status cut =
      client.Advance(request, [](const v1::AdvanceResponse&) { return false; });
  if (!absl::IsCancelled(cut)) return absl::InternalError("not cancelled: " + cut.ToString());
  return Verify(client.Advance(request));
}

absl::Status TrackedLoop::AttachAfterDeath(
    const Client& client, const std::function<void(const std::string&)>& kill_a_client) {
  const uint64_t first = scheduled_ + 1;
  RETURN_IF_ERROR(client.Schedule(NextBatch(/*for_client=*/true)));
  kill_a_client(id_);
  // The dead client got the event that scheduled the callbacks.
  order_.SkipOne();
  bool repeats_are_marked = true;
  RETURN_IF_ERROR(
      Verify(client.Attach(id_, {}, [&](const v1::Invocation& call, v1::CallbackResult& result) {
        repeats_are_marked &= call.repeat() == (call.client_callback() == absl::StrCat(first));
        result.add_operations()->set_log(call.client_callback());
      })));
  return repeats_are_marked ? absl::OkStatus() : absl::DataLossError("a repeat was marked wrongly");
}

}  // namespace tickwise::tests
