// A script as the engine is given it. The service fills one in from a request, on the thread of
// that call, and makes a Subject of it.

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/world/time.h"

namespace tickwise::engine {

// The working directory of every script.
inline constexpr std::string_view kWorkingDirectory = "/home/user/project";

// JavaScript to run, with all that it can see of a machine. Paths are POSIX paths in an in-memory
// file system, absolute or relative to the working directory; no real file is ever opened.
struct Script {
  // Path to content: sources, JSON, package.json and data files.
  std::map<std::string, std::string> files;
  // From a symbolic link to its real path. Only module loading follows them.
  std::map<std::string, std::string> links;
  // Packages that are known not to be installed.
  std::vector<std::string> missing_packages;
  // One of `files`.
  std::string entry;
  // What follows the script's name on a command line.
  std::vector<std::string> argv;
  std::map<std::string, std::string> env;
  // How long each asynchronous fs call takes.
  Micros io_latency{0};
};

}  // namespace tickwise::engine
