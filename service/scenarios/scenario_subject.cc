#include "service/scenarios/scenario_subject.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "engine/program/program_subject.h"
#include "service/convert/errors.h"
#include "service/convert/event_recorder.h"

namespace tickwise::service {
namespace {

using engine::EndReason;
using engine::Millis;
using LoopStep = engine::EventLoop::Step;

// Passes a run's output on, and keeps its standard output for the client.
class OutputCopy final : public engine::Observer {
 public:
  explicit OutputCopy(engine::Observer& next) : next_(next) {}

  const std::string& text() const { return text_; }

  void OnOutput(engine::Stream stream, std::string_view text) override {
    if (stream == engine::Stream::kStdout) text_ += text;
    next_.OnOutput(stream, text);
  }

 private:
  engine::Observer& next_;
  std::string text_;
};

engine::Batch EmptyMain() {
  engine::Batch batch;
  batch.program.callbacks.emplace_back();
  batch.origins.push_back(engine::Batch::Origin::kPrivate);
  return batch;
}

}  // namespace

ScenarioSubject::ScenarioSubject(const engine::NodeProfile& profile, bool ignores_clock_values,
                                 Exchange exchange)
    : profile_(profile),
      ignores_clock_values_(ignores_clock_values),
      tree_(profile, std::move(exchange)) {}

engine::RunResult ScenarioSubject::Run(engine::World& world, engine::Observer& observer,
                                       const engine::RunLimits& limits) {
  const auto site_of = [this](const engine::Op& op, std::string_view label) {
    const std::string_view name = SchedulingName(op.kind);
    return SiteOf(name.empty() ? "a call on" : name, label);
  };
  OutputCopy output(observer);
  engine::HostedLoop hosted(
      EmptyMain(),
      {.profile = profile_, .world = world, .main_callback = "main", .site_of = site_of}, output,
      limits);
  Place place{.world = world, .node = &tree_.Restart()};

  for (LoopStep step = hosted.Next(); step != LoopStep::kEnded; step = hosted.Next()) {
    if (step == LoopStep::kWaiting) {
      hosted.loop().Stop(EndReason::kBlocked, "the loop waits forever");
    } else if (hosted.due_client_callback() == nullptr) {
      hosted.RunDue();
    } else {
      if (status_.ok()) status_ = RunClientCallback(hosted, place);
      // A client can take long, so the loop's own checks are too rare.
      if (!status_.ok() || limits.interrupted()) return {.reason = EndReason::kInterrupted};
    }
  }

  engine::RunResult result = hosted.loop().result();
  if (!IsProcessEnd(result.reason) || world.abandoned()) return result;
  const absl::StatusOr<size_t> failure = End(result, output.text(), *place.node);
  if (failure.ok()) {
    observer.OnOutput(engine::Stream::kStdout, absl::StrCat(*failure, "\n"));
    if (*failure != 0 && result.exit_code == 0) result.exit_code = 1;
  } else {
    status_ = failure.status();
    result.reason = EndReason::kInterrupted;
  }
  return result;
}

absl::Status ScenarioSubject::RunClientCallback(engine::HostedLoop& hosted, Place& place) {
  const bool is_main = hosted.loop().event().kind == engine::CallbackKind::kMain;
  RETURN_IF_ERROR(is_main ? Start(place) : Invoke(hosted, place));
  return hosted.FinishClientCallback(place.node->done);
}

absl::Status ScenarioSubject::Start(Place& place) {
  Node& root = *place.node;
  if (root.next.empty()) {
    v1::ScenarioStep step;
    step.mutable_start();
    ASSIGN_OR_RETURN(Node* const node, tree_.Extend(root, std::move(step)));
    root.next[""] = node;
  }
  place.node = root.next[""];
  // It always sees 0, though a real script might see time pass.
  if (place.node->result.read_clock() && !ignores_clock_values_) {
    place.world.NoteGap("the scenario reads the clock in its main script");
  }
  return absl::OkStatus();
}

// A client cannot ask for the time in the middle of a callback, so it is told beforehand. Only if
// it then looked is the world asked, whose answer the guess nearly always is.
absl::Status ScenarioSubject::Invoke(const engine::HostedLoop& hosted, Place& place) {
  Node& from = *place.node;
  const std::string& name = *hosted.due_client_callback();
  const engine::Event& event = hosted.loop().event();
  const std::string key = absl::StrCat(static_cast<int>(event.kind), " ", name);
  const auto key_at = [&key](Millis now) { return absl::StrCat("@", now.count(), " ", key); };
  const auto extend = [&](Millis now) {
    v1::ScenarioStep step;
    v1::Invocation& invocation = *step.mutable_invocation();
    invocation.set_client_callback(name);
    invocation.mutable_event()->set_sequence(event.sequence);
    invocation.mutable_event()->set_kind(ToMessage(event.kind));
    if (event.kind == engine::CallbackKind::kUncaughtException) {
      invocation.set_error(hosted.last_error());
    }
    invocation.set_now_ms(ToMilliseconds(now));
    return tree_.Extend(from, std::move(step));
  };

  place.node = StepTree::Find(from, key);
  if (place.node == nullptr) {
    const auto guess = std::chrono::floor<Millis>(std::max(hosted.now(), place.last_clock_read));
    ASSIGN_OR_RETURN(place.node, extend(guess));
    from.next[key] = place.node;
    if (place.node->result.read_clock()) from.next[key_at(guess)] = place.node;
  }
  if (!place.node->result.read_clock()) return absl::OkStatus();

  place.last_clock_read =
      place.world.ReadScriptClock(engine::ScriptClock::kDate, SiteOf("the callback", name));
  // The rest of this run is of no use, and its loop is about to stop.
  if (place.world.abandoned()) return absl::OkStatus();
  const auto now = std::chrono::floor<Millis>(place.last_clock_read);
  place.node = StepTree::Find(from, key_at(now));
  if (place.node != nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(place.node, extend(now));
  from.next[key_at(now)] = place.node;
  if (place.node->result.read_clock()) return absl::OkStatus();
  return NotRepeated(place.node->step, "read the clock", "did not");
}

absl::StatusOr<size_t> ScenarioSubject::End(const engine::RunResult& result,
                                            std::string_view printed, Node& last) {
  const std::string key = absl::StrCat("end ", static_cast<int>(result.reason), " ",
                                       result.exit_code, " ", result.callbacks, " ", printed);
  Node* node = StepTree::Find(last, key);
  if (node != nullptr) {
    RETURN_IF_ERROR(tree_.Repeat(*node));
  } else {
    v1::ScenarioStep step;
    v1::ScenarioEnd& end = *step.mutable_end();
    *end.mutable_result() = ToMessage(result);
    end.mutable_result()->clear_elapsed_ms();
    for (std::string& line : base::SplitLines(printed)) end.add_lines(std::move(line));
    ASSIGN_OR_RETURN(node, tree_.Extend(last, std::move(step)));
    last.next[key] = node;
  }
  if (!node->result.has_error()) return 0;
  const auto [entry, is_new] = failure_numbers_.try_emplace(
      {node->result.error(), absl::HashOf(printed)}, failures_.size() + 1);
  if (is_new) failures_.push_back(&node->result);
  return entry->second;
}

const v1::CallbackResult* ScenarioSubject::TakeFailure(engine::Order& order) const {
  size_t number = 0;
  CHECK(!order.lines.empty() && absl::SimpleAtoi(order.lines.back(), &number));
  order.lines.pop_back();
  return number == 0 ? nullptr : failures_.at(number - 1);
}

engine::Site ScenarioSubject::SiteOf(std::string_view what, std::string_view label) {
  const auto [entry, is_new] =
      sites_.try_emplace(absl::StrCat(what, " ", Quote(label)), phrases_.size() + 1);
  if (is_new) phrases_.push_back(entry->first);
  return entry->second;
}

engine::SourceLocation ScenarioSubject::Locate(engine::Site site) const {
  engine::SourceLocation location;
  location.phrase = phrases_.at(site - 1);
  return location;
}

}  // namespace tickwise::service
