// The part of the export that runs the program, which both makes its witness and checks it.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "engine/hosted/history_export.h"
#include "engine/world/concrete_world.h"

namespace tickwise::engine {
namespace {

// Gives a history's answers for as long as they fit, and from then on finishes what is left.
class FollowingWorld final : public ConcreteWorld {
 public:
  explicit FollowingWorld(const Witness& answers) : answers_(answers) {}

  Witness& given() { return given_; }

  Time ReadClock(Moment /*moment*/) override {
    NextReading(/*is_poll=*/false);
    given_.readings.push_back({now_, /*is_poll=*/false, {}});
    return At(now_);
  }

  OperationId Start(const Operation& operation) override {
    const Micros latency = operation.latency.value_or(Micros(0));
    finishes_[next_operation_] = now_ + std::chrono::ceil<Millis>(latency);
    return next_operation_++;
  }

  bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) override {
    if (const Witness::Reading* reading = NextReading(/*is_poll=*/true)) {
      for (const OperationId id : reading->ready) {
        if (finishes_.erase(id) > 0) ready.push_back(id);
      }
    } else if (!finishes_.empty()) {
      for (const auto& [id, finish] : std::exchange(finishes_, {})) {
        now_ = std::max(now_, finish);
        ready.push_back(id);
      }
    } else if (request.may_block) {
      if (!request.deadline) return false;
      now_ = std::max(now_, OffsetOf(*request.deadline));
    }
    given_.readings.push_back({now_, /*is_poll=*/true, ready});
    now = At(now_);
    return true;
  }

  int Choose(int count) override {
    const size_t index = given_.choices.size();
    const bool fits = index < answers_.choices.size() && answers_.choices[index] < count;
    return given_.choices.emplace_back(fits ? answers_.choices[index] : 0);
  }

  void Busy(Micros /*duration*/) override {}
  MarkId Mark(ScriptClock /*clock*/, Site /*site*/) override { return 0; }
  void SpinUntil(MarkId /*mark*/, Micros /*duration*/) override {}
  Micros ReadScriptClock(ScriptClock /*clock*/, Site /*site*/) override { return now_; }
  Micros Elapsed() const override { return now_; }

 private:
  const Witness::Reading* NextReading(bool is_poll) {
    const size_t index = given_.readings.size();
    follows_ =
        follows_ && index < answers_.readings.size() && answers_.readings[index].is_poll == is_poll;
    if (!follows_) return nullptr;
    now_ = answers_.readings[index].value;
    return &answers_.readings[index];
  }

  const Witness& answers_;
  Witness given_;
  bool follows_ = true;
  Millis now_{0};
  OperationId next_operation_ = 0;
  std::map<OperationId, Millis> finishes_;
};

class OrderChecker final : public Observer {
 public:
  explicit OrderChecker(const ExportedHistory& exported)
      : expected_(exported.expected), added_(exported.added.begin(), exported.added.end()) {}

  // How many of the expected callbacks ran, with no other before them.
  size_t matched() const { return matched_; }

  void OnOutput(Stream /*stream*/, std::string_view /*text*/) override {}
  bool WantsEvents() const override { return true; }
  void OnEvent(const Event& /*event*/, std::string_view label) override {
    if (is_over_ || added_.contains(label)) return;
    is_over_ = matched_ == expected_.size() || expected_[matched_] != label;
    if (!is_over_) ++matched_;
  }

 private:
  const std::vector<std::string>& expected_;
  const absl::flat_hash_set<std::string_view> added_;
  size_t matched_ = 0;
  bool is_over_ = false;
};

}  // namespace

absl::StatusOr<std::string> WitnessFor(const ExportedHistory& exported, Subject& subject) {
  FollowingWorld world(exported.answers);
  OrderChecker checker(exported);
  const uint64_t most_callbacks = exported.expected.size() + exported.program.callbacks.size();
  const RunResult result = subject.Run(world, checker, {.max_callbacks = most_callbacks});
  if (checker.matched() < exported.expected.size() || !IsProcessEnd(result.reason)) {
    return absl::UnimplementedError(
        absl::StrCat("no program repeats this loop beyond its event ", checker.matched(),
                     ", where a call from outside did what a callback cannot"));
  }
  world.given().profile = subject.profile_name();
  world.given().fingerprint = subject.Fingerprint();
  return FormatWitness(world.given());
}

}  // namespace tickwise::engine
