#include "engine/world/witness.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace tickwise::engine {
namespace {

constexpr size_t kMaxSteps = 4'000'000;

// A step is a letter and a number; `x` repeats the one before.
constexpr char kReading = 'r';
constexpr char kPoll = 'p';
constexpr char kReady = 'j';
constexpr char kScriptClock = 's';
constexpr char kChoice = 'c';
constexpr char kRepeat = 'x';
// From version 2. A witness that has none of these is written as version 1.
constexpr char kBusyWaitReading = 'u';
constexpr char kWriteOnRetry = 'w';
constexpr char kWriteWhenRead = 'h';
constexpr char kSplitsFileCalls = 'f';
// From version 3.
constexpr char kMocha = 'm';
constexpr int kLatestVersion = 3;

using Step = std::pair<char, int64_t>;

absl::Status Malformed(std::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat("the witness is malformed: ", why));
}

int VersionOf(Step step) {
  if (step.first == kMocha) return 3;
  constexpr std::array kNewer = {kBusyWaitReading, kWriteOnRetry, kWriteWhenRead, kSplitsFileCalls};
  return std::ranges::count(kNewer, step.first) > 0 ? 2 : 1;
}

void AppendScriptClock(const Witness& witness, std::vector<Step>& steps) {
  if (witness.script_clock.empty()) return;
  auto unseen = witness.busy_wait_readings.begin();
  Micros before{0};
  for (size_t seen = 0;; ++seen) {
    for (; unseen != witness.busy_wait_readings.end() && *unseen == seen; ++unseen) {
      steps.emplace_back(kBusyWaitReading, 0);
    }
    if (seen == witness.script_clock.size()) return;
    steps.emplace_back(kScriptClock, (witness.script_clock[seen] - before).count());
    before = witness.script_clock[seen];
  }
}

std::vector<Step> ToSteps(const Witness& witness) {
  std::vector<Step> steps;
  Millis clock{0};
  for (const Witness::Reading& reading : witness.readings) {
    steps.emplace_back(reading.is_poll ? kPoll : kReading, (reading.value - clock).count());
    clock = reading.value;
    for (const OperationId id : reading.ready) steps.emplace_back(kReady, id);
  }
  AppendScriptClock(witness, steps);
  for (const int choice : witness.choices) steps.emplace_back(kChoice, choice);
  if (witness.pipe_write != PipeWrite::kAtOnce) {
    steps.emplace_back(witness.pipe_write == PipeWrite::kOnRetry ? kWriteOnRetry : kWriteWhenRead,
                       witness.pipe_room);
  }
  if (witness.splits_file_calls) steps.emplace_back(kSplitsFileCalls, 0);
  if (witness.mocha_timeout) steps.emplace_back(kMocha, witness.mocha_timeout->count());
  return steps;
}

absl::Status Apply(Step step, Witness& witness) {
  const auto [letter, number] = step;
  std::vector<Witness::Reading>& readings = witness.readings;
  switch (letter) {
    case kReading:
    case kPoll: {
      const Millis before = readings.empty() ? Millis(0) : readings.back().value;
      if (Millis(number) > Time::kMaxOffset - before) return Malformed("a time is too large");
      readings.push_back({before + Millis(number), letter == kPoll, {}});
      return absl::OkStatus();
    }
    case kReady:
      if (readings.empty() || !readings.back().is_poll) return Malformed("a job is outside a poll");
      if (!std::in_range<OperationId>(number)) return Malformed("a job number is too large");
      readings.back().ready.push_back(static_cast<OperationId>(number));
      return absl::OkStatus();
    case kScriptClock: {
      const Micros before = witness.script_clock.empty() ? Micros(0) : witness.script_clock.back();
      if (Micros(number) > Time::kMaxOffset - before) return Malformed("a time is too large");
      witness.script_clock.push_back(before + Micros(number));
      return absl::OkStatus();
    }
    case kChoice:
      if (!std::in_range<int>(number)) return Malformed("a choice is too large");
      witness.choices.push_back(static_cast<int>(number));
      return absl::OkStatus();
    case kBusyWaitReading:
      witness.busy_wait_readings.push_back(witness.script_clock.size());
      return absl::OkStatus();
    case kWriteOnRetry:
    case kWriteWhenRead:
      witness.pipe_write = letter == kWriteOnRetry ? PipeWrite::kOnRetry : PipeWrite::kWhenRead;
      witness.pipe_room = number;
      return absl::OkStatus();
    case kSplitsFileCalls:
      witness.splits_file_calls = true;
      return absl::OkStatus();
    case kMocha:
      if (!std::in_range<uint32_t>(number)) return Malformed("a time is too large");
      witness.mocha_timeout = Millis(number);
      return absl::OkStatus();
    default:
      return Malformed("it has an unknown step");
  }
}

absl::StatusOr<Step> ConsumeStep(std::string_view& text) {
  const char letter = text.front();
  const std::string_view digits = text.substr(1, text.find_first_not_of("0123456789", 1) - 1);
  text.remove_prefix(1 + digits.size());
  int64_t number = 0;
  if (!digits.empty() && !absl::SimpleAtoi(digits, &number)) {
    return Malformed("a number is too large");
  }
  return Step{letter, number};
}

absl::Status ParseSteps(std::string_view text, int version, Witness& witness) {
  size_t count = 0;
  Step previous{'\0', 0};
  while (!text.empty()) {
    ASSIGN_OR_RETURN(const Step step, ConsumeStep(text));
    const auto times = static_cast<size_t>(step.first == kRepeat ? step.second : 1);
    if (step.first != kRepeat) previous = step;
    if (VersionOf(previous) > version) return Malformed("it has an unknown step");
    if (times > kMaxSteps - count) {
      return Malformed(absl::StrCat("it has more than ", kMaxSteps, " steps"));
    }
    count += times;
    for (size_t i = 0; i < times; ++i) {
      RETURN_IF_ERROR(Apply(previous, witness));
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string FormatWitness(const Witness& witness) {
  const std::vector<Step> steps = ToSteps(witness);
  int version = 1;
  for (const Step& step : steps) version = std::max(version, VersionOf(step));
  std::string text =
      absl::StrFormat("tw%d.%s.%08x.", version, witness.profile, witness.fingerprint);
  for (size_t i = 0; i < steps.size(); ++i) {
    text += steps[i].first;
    if (steps[i].second != 0) absl::StrAppend(&text, steps[i].second);
    size_t repeats = 0;
    while (i + repeats + 1 < steps.size() && steps[i + repeats + 1] == steps[i]) ++repeats;
    if (repeats < 3) continue;
    text += kRepeat;
    absl::StrAppend(&text, repeats);
    i += repeats;
  }
  return text;
}

absl::StatusOr<Witness> ParseWitness(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(absl::StripAsciiWhitespace(text), '.');
  std::string_view digits = parts[0];
  int version = 0;
  if (!absl::ConsumePrefix(&digits, "tw") || !absl::SimpleAtoi(digits, &version)) {
    return Malformed(R"(it does not start with "tw1.", "tw2." or "tw3.")");
  }
  if (version < 1 || version > kLatestVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("the witness has format version ", version, "; this release reads 1 to 3"));
  }
  Witness witness;
  if (parts.size() != 4 || !absl::SimpleHexAtoi(parts[2], &witness.fingerprint)) {
    return Malformed("expected tw1.PROFILE.FINGERPRINT.STEPS");
  }
  witness.profile = parts[1];
  RETURN_IF_ERROR(ParseSteps(parts[3], version, witness));
  if (witness.script_clock.empty() && !witness.busy_wait_readings.empty()) {
    return Malformed("it has `u` steps but no `s` step");
  }
  return witness;
}

}  // namespace tickwise::engine
