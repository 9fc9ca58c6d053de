// The cases that a testee is known to get wrong. `tickwise conform` reads the list and applies it
// to the finished report, on the main thread. docs/conformance.md has the file format.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/runner/report.h"

namespace tickwise::conformance {

class KnownFailing {
 public:
  // `names` are of all the cases that were loaded, whether or not they will run.
  static absl::StatusOr<KnownFailing> Parse(std::string_view text, const std::string& file,
                                            const std::set<std::string>& names);

  // For names that came from reports: an entry may then be for a case that their runs left out.
  void IgnoreEntriesForOtherCases();

  // Excuses the listed cases, and adds a problem for each entry that passed or names no case.
  void Apply(Report& report) const;

  // The list's text without those entries, and with every other case that went wrong.
  std::string Updated(const Report& report) const;

 private:
  struct Entry {
    // A name or a pattern.
    std::string text;
    // From 1.
    int line = 0;
    bool flaky = false;
    // The cases that it stands for.
    std::set<std::string> names;

    bool IsStale(const Report& report) const;
  };

  std::string file_;
  std::vector<std::string> lines_;
  std::vector<Entry> entries_;
};

}  // namespace tickwise::conformance
