// Follows up one failure of one test: makes it fail again, shrinks the delays, and confirms them.
// It runs nothing itself. It asks for trials and rests until the search, on its one thread, has
// answered them.

#pragma once

#include <coroutine>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "runtimes/hunt/lead.h"
#include "runtimes/hunt/point.h"
#include "runtimes/hunt/routine.h"
#include "runtimes/hunt/runner.h"
#include "runtimes/hunt/survey.h"
#include "runtimes/hunt/trial.h"

namespace tickwise::hunt {

inline constexpr int kConfirmations = 5;

// What an inquiry needs of the search, which may change it between trials.
struct InquiryContext {
  const Survey& survey;
  int max_stall_ms = 0;
  // How many trials it is worth asking for at once.
  int width = 1;
  // Time is short: confirm what there is, without shrinking.
  bool hurry = false;
  // Points at which the greatest delay did their test no harm: alone, or beside others, which may
  // have hidden it.
  std::set<PointId> harmless = {};
  std::set<PointId> harmless_in_group = {};
};

// Delays with which the test fails.
struct Cause {
  Delays delays;
  TestResult result;
  bool shrunk = true;
  // Runs of the whole command with these delays, all of which failed.
  int confirmations = 0;
};

class Inquiry {
 public:
  enum class Conclusion : uint8_t {
    kConfirmed,
    // It takes more delay in all than is allowed.
    kTooMuchStall,
    // The same delays do not fail it every time, or it also fails without them.
    kUnrepeatable,
    kOutOfTime,
  };

  Inquiry(Lead lead, const InquiryContext& context);
  Inquiry(const Inquiry&) = delete;

  const Lead& lead() const { return lead_; }
  // What it waits for.
  std::vector<Trial>& trials() { return trials_; }
  // Goes on, if every trial is answered.
  void Resume();

  const std::optional<Conclusion>& conclusion() const { return routine_.result(); }
  // Present once it is safe to accuse the test, which is before the last confirmations.
  const std::optional<Cause>& proven() const { return proven_; }
  // Whether the test needs other files to run before it.
  bool needs_whole_command() const { return needs_whole_command_; }
  // Whether it failed with no delay and no other run beside it.
  bool fails_unprovoked() const { return fails_unprovoked_; }

 private:
  // Each of these says whether it succeeded, and leaves its result in `cause_`.
  Routine<Conclusion> Conduct();
  Routine<bool> Reproduce();
  Routine<bool> DropPoints();
  Routine<bool> FitStallLimit();
  Routine<bool> LowerDelay(PointId id, bool likely_least);
  Routine<bool> TryOtherPoints();
  Routine<bool> ConfirmWithPadding();
  Routine<bool> Confirm();

  // Adopts the first of these with which the test fails.
  Routine<bool> AdoptFirstFailing(std::vector<Delays> candidates);

  struct Answers : std::suspend_always {
    Inquiry& inquiry;
    void await_suspend(std::coroutine_handle<> waiting) const { inquiry.waiting_ = waiting; }
  };
  // Adds to `trials_`, which the caller has cleared; `co_await Answered()` then waits for them.
  void Ask(const Delays& delays, Setting setting, int patience = 0);
  Answers Answered() { return {{}, *this}; }
  Setting SettingFor(const Delays& delays) const;
  bool OwnsAll(const Delays& delays) const;
  bool Fails(const Trial& trial) const;
  bool ShouldStopShrinking();

  const Lead lead_;
  const InquiryContext& context_;
  // The second attempt shares nothing with other tests or other runs.
  bool careful_ = false;
  bool whole_command_ = false;
  bool needs_whole_command_ = false;
  bool fails_unprovoked_ = false;
  Cause cause_;
  std::optional<Cause> proven_;
  std::vector<Trial> trials_;
  std::coroutine_handle<> waiting_;
  Routine<Conclusion> routine_;
};

}  // namespace tickwise::hunt
