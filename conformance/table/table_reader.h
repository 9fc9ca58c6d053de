// Reads and validates tables of conformance cases, users' and built-in. `tickwise conform` calls it
// on the main thread. docs/tables.md has the format.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/table/table.h"

namespace tickwise::conformance {

struct TableOptions {
  // The names that a table may use, as ListProfiles orders them.
  std::vector<std::string> profiles;
  // For recording: a case may lack its orders.
  bool orders_are_optional = false;
};

// Errors read "FILE:LINE: PROBLEM".
absl::StatusOr<std::vector<Case>> ParseTable(const std::string& text, const std::string& file,
                                             const TableOptions& options);

// Reads each file, and the .yaml and .yml files of each folder; with no paths, the built-in tables.
// Refuses two cases of one name.
absl::StatusOr<std::vector<Case>> LoadTables(const std::vector<std::string>& paths,
                                             const TableOptions& options);

// Whether it is a YAML file with `cases`, and so not a program.
bool IsTableFile(const std::string& path);

}  // namespace tickwise::conformance
