#include "cli/hunt/wording.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace tickwise::cli {
namespace {

using Verdict = HuntEntry::Verdict;

std::string WithCommas(int number) {
  std::string digits = absl::StrCat(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string Many(int count, std::string_view noun) {
  return absl::StrCat(WithCommas(count), " ", noun, count == 1 ? "" : "s");
}

std::string ShellWord(const std::string& word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("%+,-./:=@_", c);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  if (PlainText(word) != word || absl::StrContains(word, '\t')) {
    return absl::StrCat("$'", absl::CEscape(word), "'");
  }
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
}

std::string Conditions(const hunt::Flake& flake) {
  const auto condition = [](std::string* text, const hunt::Delay& delay) {
    *text += PlainText(delay.condition);
  };
  std::vector<std::string> remarks;
  if (flake.tried_again > 0) {
    remarks.push_back(
        absl::StrCat("failed again ", Many(flake.failed_again, "time"), " of ", flake.tried_again));
  }
  if (!flake.shrunk) remarks.emplace_back("less delay may do");
  std::string conditions = "if " + absl::StrJoin(flake.delays, " and ", condition);
  if (remarks.empty()) return conditions;
  return absl::StrCat(conditions, " (", absl::StrJoin(remarks, "; "), ")");
}

std::string Message(std::string_view message, bool hangs) {
  if (!message.empty()) return PlainText(message);
  return hangs ? "it never ends" : "it fails with no message";
}

std::string WhyBroken(const hunt::Broken& broken) {
  switch (broken.plain_run) {
    case hunt::Broken::PlainRun::kPasses:
      return "with no delay; it passes in a plain run, so the virtual clock is the cause";
    case hunt::Broken::PlainRun::kFails:
      return "with no delay, and in a plain run too";
    case hunt::Broken::PlainRun::kNotTried:
      break;
  }
  return "with no delay";
}

std::string_view WhyStopped(hunt::Findings::End end) {
  switch (end) {
    case hunt::Findings::End::kRunLimit:
      return "The hunt stopped at its limit of runs; --runs raises it.";
    case hunt::Findings::End::kTimeLimit:
      return "The hunt stopped at its time limit; --time-limit raises it.";
    case hunt::Findings::End::kInterrupted:
      return "The hunt was interrupted.";
    case hunt::Findings::End::kPlanDone:
      break;
  }
  return "";
}

}  // namespace

std::vector<HuntEntry> HuntEntries(const hunt::Findings& findings) {
  std::vector<HuntEntry> entries;
  const auto add = [&](Verdict verdict, const hunt::Flake& flake) {
    entries.push_back({verdict, flake.test, Message(flake.message, flake.hangs), Conditions(flake),
                       ReplayCommand(findings, flake)});
  };
  for (const hunt::Flake& flake : findings.flaky) {
    add(flake.known ? Verdict::kKnown : Verdict::kFlaky, flake);
  }
  for (const hunt::Flake& flake : findings.timed_out) add(Verdict::kTimedOut, flake);
  for (const hunt::Broken& broken : findings.broken) {
    entries.push_back(
        {Verdict::kBroken, broken.test, Message(broken.message, broken.hangs), WhyBroken(broken)});
  }
  for (const hunt::Unconfirmed& doubt : findings.unconfirmed) {
    entries.push_back({Verdict::kUnconfirmed, doubt.test, Message(doubt.message, false),
                       "in a run with delays, but that was not repeated"});
  }
  return entries;
}

std::string_view VerdictLabel(Verdict verdict) {
  switch (verdict) {
    case Verdict::kFlaky:
      return "FLAKY";
    case Verdict::kKnown:
      return "KNOWN";
    case Verdict::kTimedOut:
      return "TIMEOUT";
    case Verdict::kBroken:
      return "BROKEN";
    case Verdict::kUnconfirmed:
      break;
  }
  return "UNCONFIRMED";
}

std::string TestHeading(const hunt::Test& test) {
  std::string heading = test.file;
  if (!test.file.empty() && test.line > 0) absl::StrAppend(&heading, ":", test.line);
  if (!test.name.empty()) {
    absl::StrAppend(&heading, heading.empty() ? "" : "  ", "\"", test.name, "\"");
  }
  return PlainText(heading);
}

std::string EntryText(const HuntEntry& entry) {
  std::string text = absl::StrCat(VerdictLabel(entry.verdict), "  ", TestHeading(entry.test), "\n");
  for (const std::string& line : {entry.message, entry.reason, entry.command}) {
    if (!line.empty()) absl::StrAppend(&text, "  ", line, "\n");
  }
  return text;
}

const std::string& TestName(const hunt::Test& test) {
  return test.name.empty() ? test.file : test.name;
}

std::vector<std::string> HuntNotes(const hunt::Findings& findings) {
  std::vector<std::string> notes;
  if (!findings.timed_out.empty()) {
    notes.emplace_back("A test that only hits its runner's time-out does not count as flaky.");
  }
  if (!findings.outside_parties.empty()) {
    notes.push_back(
        PlainText(absl::StrCat("Time ran at real speed beside what is not on the clock: ",
                               absl::StrJoin(findings.outside_parties, ", "), ".")));
  }
  for (const std::string& note : findings.notes) notes.push_back(PlainText(note));
  if (const std::string_view why = WhyStopped(findings.end); !why.empty()) notes.emplace_back(why);
  return notes;
}

std::string HuntSummary(const hunt::Findings& findings) {
  const auto count = [](auto number) { return WithCommas(static_cast<int>(number)); };
  std::string tally = count(findings.flaky.size()) + " flaky";
  if (const auto known = std::ranges::count_if(findings.flaky, &hunt::Flake::known)) {
    absl::StrAppend(&tally, " (", count(known), " known)");
  }
  for (const auto& [number, adjective] : {std::pair(findings.timed_out.size(), "timed out"),
                                          std::pair(findings.broken.size(), "broken"),
                                          std::pair(findings.unconfirmed.size(), "unconfirmed")}) {
    if (number > 0) absl::StrAppend(&tally, ", ", count(number), " ", adjective);
  }
  return absl::StrCat(tally, ", ", count(findings.steady.size()), " steady. ",
                      Many(findings.runs, "run"), " tried ", WithCommas(findings.points_tried),
                      " of ", Many(findings.points, "point"), " with up to ",
                      WithCommas(findings.max_stall_ms), " ms. This is not a proof.");
}

std::string ReplayCommand(const hunt::Findings& findings, const hunt::Flake& flake) {
  return ExecCommandLine(flake.token, findings.command);
}

std::string ExecCommandLine(const std::string& token, const std::vector<std::string>& command) {
  std::string line = "tickwise exec";
  if (!token.empty()) absl::StrAppend(&line, " --token ", ShellWord(token));
  absl::StrAppend(&line, " --");
  for (const std::string& word : command) absl::StrAppend(&line, " ", ShellWord(word));
  return line;
}

std::string PlainText(std::string_view bytes) {
  std::string text = base::Printable(base::ToUtf8(bytes));
  // U+0080 to U+009F are control characters too.
  for (size_t at = text.find('\xc2'); at != std::string::npos; at = text.find('\xc2', at + 1)) {
    const auto code = static_cast<unsigned char>(text[at + 1]);
    if (code < 0xa0) text.replace(at, 2, absl::StrCat("\\u00", absl::Hex(code)));
  }
  return text;
}

}  // namespace tickwise::cli
