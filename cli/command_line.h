// Parses the arguments of `tickwise` and runs the command that they name. main() calls it, and it
// keeps CLI11, which is slow to compile, out of the commands.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "cli/command.h"

namespace tickwise::cli {

struct ProgramSyntax {
  std::string name;
  std::string summary;
  std::string version;
  std::string notes;
};

// Runs the command that the arguments name, or prints help or an error. Returns the exit code.
int RunCommandLine(const ProgramSyntax& program, std::span<const std::unique_ptr<Command>> commands,
                   int argc, char** argv);

}  // namespace tickwise::cli
