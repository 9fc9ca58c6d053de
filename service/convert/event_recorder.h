// Turns what a loop reports into the API's Event and RunResult messages. A Run call and each hosted
// loop have a recorder of their own, which the loop calls on the thread that drives it.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "engine/loop/event.h"
#include "engine/loop/run_result.h"
#include "engine/loop/subject.h"
#include "tickwise/v1/event.pb.h"

namespace tickwise::service {

double ToMilliseconds(engine::Micros time);
v1::CallbackKind ToMessage(engine::CallbackKind kind);
// An interrupted run becomes END_REASON_TIME_LIMIT.
v1::RunResult ToMessage(const engine::RunResult& result);

class EventRecorder final : public engine::Observer {
 public:
  // `subject` gives files and lines, and may be null. `on_event` may take from its argument.
  EventRecorder(const engine::Subject* subject, bool include_queues,
                std::function<void(v1::Event&)> on_event);

  // The event that has begun, without its output.
  const v1::Event& current() const { return event_; }
  // Ends the current event, if there is one; the next event does that too. What is reported between
  // the two belongs to the next.
  void Flush();

  bool WantsEvents() const override { return true; }
  void OnEvent(const engine::Event& event, std::string_view label) override;
  void OnOutput(engine::Stream stream, std::string_view text) override;
  void OnQueued(engine::CallbackKind kind, const engine::Callback& callback,
                std::string_view label) override;
  void OnCancelled(const engine::Callback& callback) override;
  void OnDelay(double delay_ms) override;
  void OnThrow(std::string_view error) override;

 private:
  // Whether the event can hold this much more.
  bool Reserve(size_t bytes);
  template <typename Message>
  void Describe(engine::CallbackKind kind, const engine::Callback& callback, std::string_view label,
                Message& message);

  const engine::Subject* const subject_;
  const bool include_queues_;
  const std::function<void(v1::Event&)> on_event_;
  absl::flat_hash_map<engine::Site, engine::SourceLocation> locations_;
  v1::Event event_;
  std::string stdout_;
  std::string stderr_;
  size_t bytes_ = 0;
};

}  // namespace tickwise::service
