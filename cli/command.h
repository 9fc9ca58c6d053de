// What a subcommand of `tickwise` implements: its flags, described as data, and its Run.
// RunCommandLine parses the arguments and runs one command, on the main thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/units.h"

namespace tickwise::cli {

// Scripts rely on these.
inline constexpr int kExitSuccess = 0;
inline constexpr int kExitNegative = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitIncomplete = 3;

// A flag or a positional argument, and the variable that receives it.
struct Parameter {
  // A bool is a switch. A vector takes a flag again and again, or all remaining arguments.
  // Numbers are decimal and not negative. Help shows what a plain variable starts with as the
  // default, unless that is empty or zero.
  using Target =
      std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
                   int*, uint64_t*, std::optional<uint64_t>*, double*, std::optional<double>*>;

  // "--max-stall MS", "--json", "-o,--output FILE", or "FILE" for a positional argument.
  std::string usage;
  std::string help;
  Target target;
  bool required = false;
  // The heading that help puts a flag under.
  std::string group = "OPTIONS";
  // Lets a uint64_t be given as 2GiB or 90s.
  Unit unit = Unit::kNone;
  // Judges the values in a configuration file, so that the error can name their line.
  std::function<absl::Status(const std::vector<std::string>&)> check = nullptr;
};

struct CommandSyntax {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  // For the end of --help: examples, and exit codes.
  std::string notes;
  // A flag that is not given then comes from its variable (TICKWISE_MAX_RUNS for --max-runs), or
  // else from the file that --config names. Requires that each parameter is a flag with one name.
  bool configurable = false;
};

// One subcommand. To add one, write NAME_command.cc, and list it in commands.h and main.cc.
class Command {
 public:
  virtual ~Command() = default;

  // The targets point into this object, and are filled before Run.
  virtual CommandSyntax Syntax() = 0;

  // Returns the exit code. An error is printed on standard error and exits with kExitBadInput.
  virtual absl::StatusOr<int> Run() = 0;
};

}  // namespace tickwise::cli
