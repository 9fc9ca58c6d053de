// A Subject is a program or a script, bound to a profile, that can run any number of times in any
// world. RunOnce runs it once, and a search once for each path. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/loop/event.h"
#include "engine/loop/run_result.h"
#include "engine/world/world.h"

namespace tickwise::engine {

struct SourceLocation {
  // Empty for a program.
  std::string file;
  // From 1; 0 for a program.
  int line = 0;
  // For a sentence: `line 3`, `line 3 of lib.js`, `set_timeout "a"`.
  std::string phrase;
};

class Subject {
 public:
  virtual ~Subject() = default;

  // Starts afresh: no state passes from one run to the next.
  virtual RunResult Run(World& world, Observer& observer, const RunLimits& limits) = 0;

  // Requires a site other than kNoSite from one of this subject's runs.
  virtual SourceLocation Locate(Site site) const = 0;

  // From now on the subject runs as Mocha runs a test file, with this `--timeout`. Returns false,
  // and changes nothing, if it is not a script for Node.
  virtual bool UseMocha(Millis /*timeout*/) { return false; }

  virtual std::string_view profile_name() const = 0;

  // A CRC-32C of the content, which ties a witness to it. It is stored by users, so it must never
  // change, and must not depend on line endings, a byte-order mark, or where the files are.
  virtual uint32_t Fingerprint() const = 0;
};

}  // namespace tickwise::engine
