// Writes a case as files that a real runtime can run, and says what those need. The runtime testees
// and the recorder call it on the runner's threads.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/scratch_folder.h"
#include "conformance/needs/needs.h"
#include "conformance/programs/program_printer.h"
#include "conformance/table/table.h"

namespace tickwise::conformance {

// A case as JavaScript.
struct CaseScript {
  static absl::StatusOr<CaseScript> Of(const Case& entry, const std::string& profile,
                                       const Dialect& dialect = {});

  // The entry, and after it each other file under its name.
  std::string Listing() const;
  // The text of the first caveat of that kind.
  std::optional<std::string> FindCaveat(Caveat::Kind kind) const;
  // What the table states, and if `derived` what the files show too.
  Needs NeedsOf(const Case& entry, bool derived) const;

  v1::Script files;
  std::vector<Caveat> caveats;
  bool is_program = false;
  bool unmodelled = false;
};

struct StagedCase {
  static absl::StatusOr<StagedCase> Create(CaseScript script);

  // For messages, whose paths should be those of the table.
  std::string WithoutFolder(std::string_view text) const;

  CaseScript script;
  base::ScratchFolder folder;
  // Of the entry.
  std::string path;
};

}  // namespace tickwise::conformance
