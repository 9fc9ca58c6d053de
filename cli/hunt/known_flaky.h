// The file of `tickwise hunt --known-flaky`: the tests whose flakiness is not to fail a run.
// docs/hunting.md has its format. The command reads it before the search, so that a mistake costs
// no time, and applies it afterwards, on any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "runtimes/hunt/findings.h"

namespace tickwise::cli {

// By default it lists nothing.
class KnownFlaky {
 public:
  static absl::StatusOr<KnownFlaky> Read(const std::string& path);
  // `file` is for messages.
  static absl::StatusOr<KnownFlaky> Parse(std::string_view bytes, const std::string& file);

  // Marks the listed flakes as known, and adds a note for each entry that is of no use.
  void Apply(hunt::Findings& findings) const;

 private:
  struct Entry {
    bool Names(const hunt::Test& test) const;

    std::string location;
    // A file. With nothing quoted, it may instead be the name of a test.
    std::string unquoted;
    // From the first quote to the end of the line. A name may itself hold quotes and #, so only a
    // test's name can show where it ends.
    std::string quoted;
  };

  std::vector<Entry> entries_;
};

}  // namespace tickwise::cli
