// What the reports of `tickwise hunt` say, apart from their layout, so that all say the same. The
// writers call these, on any thread. Unless noted, a result is one line of printable UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtimes/hunt/findings.h"

namespace tickwise::cli {

// A test that a report has something to say about.
struct HuntEntry {
  enum class Verdict : uint8_t { kFlaky, kKnown, kTimedOut, kBroken, kUnconfirmed };

  Verdict verdict;
  hunt::Test test;  // As it was found, not yet printable.
  std::string message;
  std::string reason;        // "if 20 ms pass before ..."
  std::string command = {};  // Makes it fail again, if anything does.
};

// In the order of the report.
std::vector<HuntEntry> HuntEntries(const hunt::Findings& findings);

// "FLAKY", "BROKEN" and so on.
std::string_view VerdictLabel(HuntEntry::Verdict verdict);

// `test/job.test.js:8  "job finishes"`, without the parts that the test lacks.
std::string TestHeading(const hunt::Test& test);

// The entry as the terminal shows it, on several lines.
std::string EntryText(const HuntEntry& entry);

// The name of a test, or of its file if the file as a whole is meant. Not made printable.
const std::string& TestName(const hunt::Test& test);

// Sentences on what limited the hunt.
std::vector<std::string> HuntNotes(const hunt::Findings& findings);

// "1 flaky, 205 steady. 60 runs tried ..."
std::string HuntSummary(const hunt::Findings& findings);

// For a shell: "tickwise exec --token ... -- npm test".
std::string ReplayCommand(const hunt::Findings& findings, const hunt::Flake& flake);

// The same for any command. The token may be empty.
std::string ExecCommandLine(const std::string& token, const std::vector<std::string>& command);

// Spells out what a terminal would obey.
std::string PlainText(std::string_view bytes);

}  // namespace tickwise::cli
