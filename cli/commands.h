// The list of the subcommands, each defined in NAME_command.cc. main() makes them all, on its
// thread.
#pragma once

#include <memory>

#include "cli/command.h"

namespace tickwise::cli {

std::unique_ptr<Command> MakeHuntCommand();
std::unique_ptr<Command> MakeExecCommand();
std::unique_ptr<Command> MakeRunCommand();
std::unique_ptr<Command> MakeExploreCommand();
std::unique_ptr<Command> MakeCheckCommand();
std::unique_ptr<Command> MakeDiffCommand();
std::unique_ptr<Command> MakeViewCommand();
std::unique_ptr<Command> MakeReplayCommand();
std::unique_ptr<Command> MakeConformCommand();
// Null in the binary without gRPC.
std::unique_ptr<Command> MakeServeCommand();
std::unique_ptr<Command> MakeProfilesCommand();
std::unique_ptr<Command> MakePackCommand();

}  // namespace tickwise::cli
