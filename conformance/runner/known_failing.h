// The cases that a testee is known to get wrong. `tickwise conform` reads the list and applies it
// to the finished report, on the main thread. docs/conformance.md has the file format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/runner/report.h"
#include "conformance/table/table.h"

namespace tickwise::conformance {

class KnownFailing {
 public:
  // `cases` are all that were loaded, whether or not they will run.
  static absl::StatusOr<KnownFailing> Parse(std::string_view text, const std::string& file,
                                            const std::vector<Case>& cases);

  // Excuses the listed cases, and adds a problem for each entry that passed or names no case.
  void Apply(Report& report) const;

 private:
  struct Entry {
    std::string name;
    std::string location;
    bool flaky = false;
    bool names_a_case = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace tickwise::conformance
