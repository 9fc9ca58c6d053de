// Reads from a case's files which names a runtime must have to run them. It never runs them, and
// leaves out what is doubtful: a needless skip would hide a fault. Any thread may call it.
#pragma once

#include <map>
#include <set>
#include <string>

namespace tickwise::conformance {

// The need of every ES module.
inline constexpr const char* kEsModules = "ES modules";

// Names such as `process.nextTick`, `node:stream.Readable.from` and `setTimeout().unref`. A runtime
// may offer other names to scripts than to ES modules.
struct Needs {
  void Add(const Needs& other);

  std::set<std::string> of_scripts;
  std::set<std::string> of_modules;
};

// `files` has each text by its path.
Needs DeriveNeeds(const std::map<std::string, std::string>& files);

}  // namespace tickwise::conformance
