// The course of an inquiry, and its proofs. The shrinking is in shrinking.cc.
#include "runtimes/hunt/inquiry.h"

#include <algorithm>
#include <utility>

#include "runtimes/hunt/explorer.h"

namespace tickwise::hunt {
namespace {

// Until it is proven, Ctrl-C would lose a finding, so its first confirmation does not wait long.
constexpr int kRoundsBeforeProof = 8;

bool Passes(const Trial& trial) { return trial.result && !trial.result->failed; }

// The delays in the test itself, then those in its file, then all, without repeats.
std::vector<Delays> WideningSuspects(const Lead& lead, const Survey& survey) {
  Delays own, in_file;
  for (const auto& delay : lead.delays) {
    const TestKey& owner = survey.point(delay.first).owner;
    if (owner == lead.test) own.insert(delay);
    if (owner.file == lead.test.file || !survey.IsTestFile(owner.file)) in_file.insert(delay);
  }
  std::vector<Delays> suspects;
  for (const Delays& delays : {own, in_file, lead.delays}) {
    if (!delays.empty() && (suspects.empty() || suspects.back() != delays)) {
      suspects.push_back(delays);
    }
  }
  return suspects;
}

}  // namespace

Inquiry::Inquiry(Lead lead, const InquiryContext& context)
    : lead_(std::move(lead)), context_(context), routine_(Conduct()) {
  routine_.Start();
}

void Inquiry::Resume() {
  if (!conclusion() && std::ranges::all_of(trials_, &Trial::answered)) waiting_.resume();
}

Routine<Inquiry::Conclusion> Inquiry::Conduct() {
  for (int attempt = 0; attempt < 2 && !fails_unprovoked_; ++attempt) {
    careful_ = attempt > 0;
    if (!co_await Reproduce()) continue;
    co_await DropPoints();
    if (!co_await FitStallLimit()) {
      co_return cause_.shrunk ? Conclusion::kTooMuchStall : Conclusion::kOutOfTime;
    }
    const Delays before = cause_.delays;
    for (const auto& delay : before) co_await LowerDelay(delay.first, /*likely_least=*/false);
    co_await TryOtherPoints();
    if (co_await ConfirmWithPadding()) co_return Conclusion::kConfirmed;
  }
  co_return Conclusion::kUnrepeatable;
}

Routine<bool> Inquiry::Reproduce() {
  whole_command_ = lead_.test.IsCommand() || needs_whole_command_;
  const std::vector<Delays> suspects = WideningSuspects(lead_, context_.survey);
  for (size_t next = 0; next < suspects.size();) {
    const Delays& delays = suspects[next];
    for (const auto& delay : delays) {
      const std::string& file = context_.survey.point(delay.first).owner.file;
      if (file != lead_.test.file && context_.survey.IsTestFile(file)) whole_command_ = true;
    }
    cause_ = {.delays = delays, .result = lead_.result};
    trials_.clear();
    Ask(delays, SettingFor(delays));
    Ask({}, SettingFor(delays));
    co_await Answered();

    if (Passes(trials_[1])) {
      if (Fails(trials_[0])) {
        cause_.result = *trials_[0].result;
        co_return true;
      }
      // Perhaps it fails only when the other files run too.
      if (++next == suspects.size() && careful_ && !std::exchange(whole_command_, true)) --next;
    } else if (!careful_) {
      co_return false;
    } else if (whole_command_) {
      fails_unprovoked_ = true;
      co_return false;
    } else {
      whole_command_ = needs_whole_command_ = true;
    }
  }
  co_return false;
}

// At the very margin, a fraction of a millisecond can decide. Beside a party on the real clock,
// much more can.
Routine<bool> Inquiry::ConfirmWithPadding() {
  const Delays least = cause_.delays;
  const int total = TotalMs(least);
  const int room = (context_.max_stall_ms - total) / static_cast<int>(least.size());
  if (co_await Confirm()) co_return true;
  for (const int wanted : {1, 5 + total / 4, room}) {
    if (fails_unprovoked_ || (!careful_ && wanted > 1)) break;
    Delays padded = least;
    for (auto& [id, ms] : padded) {
      ms = std::min(ms + std::min(wanted, room),
                    MostMsAt(context_.survey.point(id), context_.max_stall_ms));
    }
    if (padded == cause_.delays) continue;
    cause_.delays = std::move(padded);
    if (co_await Confirm()) co_return true;
  }
  co_return false;
}

// Every run here is of the user's own command. Those with no delay show that the test does not
// simply fail now and then, or ever since an earlier run left something behind.
Routine<bool> Inquiry::Confirm() {
  const Setting token_only = {.whole_command = true, .exclusive = careful_, .thorough = true};
  Setting shared = SettingFor(cause_.delays);
  shared.whole_command = true;
  Setting exclusive = shared;
  exclusive.exclusive = true;

  for (cause_.confirmations = 0; cause_.confirmations < kConfirmations;) {
    trials_.clear();
    const bool first = cause_.confirmations == 0;
    const int patience = first ? kRoundsBeforeProof : kEndlessPatience;
    if (first) {
      Ask(cause_.delays, token_only, patience);
      Ask(cause_.delays, exclusive, patience);
    } else {
      for (int i = cause_.confirmations; i < kConfirmations; ++i)
        Ask(cause_.delays, shared, patience);
    }
    const size_t with_delays = trials_.size();
    for (int i = careful_ ? 3 : 1; i > 0; --i) Ask({}, token_only, patience);
    co_await Answered();

    proven_.reset();
    const auto controls = trials_.begin() + static_cast<ptrdiff_t>(with_delays);
    if (!std::all_of(controls, trials_.end(), Passes)) {
      fails_unprovoked_ = careful_;
      co_return false;
    }
    for (size_t i = 0; i < with_delays; ++i) {
      if (!Fails(trials_[i])) co_return false;
    }
    if (first) cause_.result = *trials_[0].result;
    cause_.confirmations += static_cast<int>(with_delays);
    proven_ = cause_;
  }
  co_return true;
}

void Inquiry::Ask(const Delays& delays, Setting setting, int patience) {
  trials_.push_back(
      {.test = lead_.test, .delays = delays, .setting = setting, .patience = patience});
}

Setting Inquiry::SettingFor(const Delays& delays) const {
  return {.whole_command = whole_command_,
          .mixed = !careful_ && !lead_.test.name.empty() && OwnsAll(delays),
          .exclusive = careful_};
}

bool Inquiry::OwnsAll(const Delays& delays) const {
  return std::ranges::all_of(delays, [&](const auto& delay) {
    return context_.survey.point(delay.first).owner == lead_.test;
  });
}

// Once a real failure is known, the runner's time-out no longer stands in for it.
bool Inquiry::Fails(const Trial& trial) const {
  return trial.result && trial.result->failed &&
         (cause_.result.timed_out || !trial.result->timed_out);
}

}  // namespace tickwise::hunt
