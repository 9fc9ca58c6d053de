// The `prove` command. main() makes it, on its thread.
#pragma once

#include <memory>

#include "cli/command.h"

namespace tickwise::cli {

std::unique_ptr<Command> MakeProveCommand();

}  // namespace tickwise::cli
