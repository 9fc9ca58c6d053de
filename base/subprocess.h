// Runs a command to its end and gathers its output, within limits. Replay and the harness run real
// runtimes with it, from several threads at once.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tickwise::base {

struct SubprocessOptions {
  // The first word is looked up on PATH.
  std::vector<std::string> argv;
  // Set on top of this process's environment. An empty value removes the variable.
  std::map<std::string, std::string> env;
  absl::Duration timeout = absl::Seconds(10);
  // For each of the two streams.
  size_t max_output_bytes = 1 << 20;
  // Polled while the child runs.
  std::function<bool()> interrupted = [] { return false; };
};

struct SubprocessResult {
  enum class End { kExited, kSignalled, kTimedOut, kOutputLimit, kInterrupted };

  End end = End::kExited;
  // The exit code if it exited, the signal if one ended it.
  int code = 0;
  std::string out;
  std::string err;

  // "exited with 3", "was ended by signal 11 (Segmentation fault)", "timed out", ...
  std::string DescribeEnd() const;
};

// Runs a command in a process group of its own, with no standard input, and ends the whole group
// before it returns. Fails only if the command cannot be started. Thread-safe.
absl::StatusOr<SubprocessResult> RunSubprocess(const SubprocessOptions& options);

// The argv that runs `command`, a line of shell, with `argument` as one more word that the shell
// does not interpret.
std::vector<std::string> ShellCommand(std::string_view command, std::string_view argument);

// Lines end with LF or CRLF; the last one need not end.
std::vector<std::string> OutputLines(std::string_view output);

}  // namespace tickwise::base
