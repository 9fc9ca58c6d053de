// Helpers for a client's callers that get what a run printed out of the API's messages. Any thread
// may call them.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise {

// Exactly what was printed, UTF-8 or not.
inline const std::string& OutputBytes(const v1::Output& output) {
  return output.raw().empty() ? output.text() : output.raw();
}

// The standard output of a gathered run, as UTF-8 lines without their ends.
inline std::vector<std::string> OutputLines(const v1::RunResponse& run) {
  std::string text;
  for (const v1::Output& output : run.output()) {
    if (output.stream() == v1::OUTPUT_STREAM_STDOUT) text += output.text();
  }
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace tickwise
