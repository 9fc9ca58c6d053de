// Reads a user's program or script from disk into the message that a request carries. The commands
// and the conformance harness call it, from any thread.
#pragma once

#include <string>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::files {

using SubjectMessage = std::variant<v1::Program, v1::Script>;

// Reads a program, or a script with the files that it needs. The extension says which, unless
// `format` ("js", "yaml", ...) does. Without either, as on standard input, text that reads as a
// program is one, and any other is JavaScript.
absl::StatusOr<SubjectMessage> ReadSubjectFile(const std::string& path,
                                               const std::string& format = "");

// Lets the script see a file, or all files below a folder, under the same path.
absl::Status AddDataFiles(const std::string& path, v1::Script& script);

// TARGET or TARGET@MS, as --click and a table's `clicks` have it.
absl::StatusOr<v1::UserEvent> ParseClick(const std::string& text);

// For the requests of OrderService.
template <typename Request>
void SetSubject(const SubjectMessage& subject, Request& request) {
  if (const auto* program = std::get_if<v1::Program>(&subject)) {
    *request.mutable_program() = *program;
  } else {
    *request.mutable_script() = std::get<v1::Script>(subject);
  }
}

}  // namespace tickwise::files
