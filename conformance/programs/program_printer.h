// Writes a program as JavaScript, so that a real runtime can run it, and says where the script
// falls short of the program. The runtime testees and replay call it, from any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::conformance {

// A way in which a printed script falls short of its program.
struct Caveat {
  enum class Kind {
    // The script does something else.
    kDiffers,
    // Left to itself it can print orders that the program lacks; under replay it is exact.
    kExactOnlyInReplay,
    // Left to itself it prints only some of the program's orders.
    kFewerOrders,
    // It uses Node's internal bindings, which other runtimes need not have.
    kNodeOnly,
  };

  Kind kind;
  // A clause for people.
  std::string text;
};

struct PrintedProgram {
  // CommonJS; save it as .cjs.
  std::string source;
  std::vector<Caveat> caveats;
};

// What a runtime other than Node may lack, and a script can do without.
struct Dialect {
  bool has_queue_microtask = true;
  bool has_hrtime = true;
};

// The script that does what `program` does on the Node of `profile`, with no timer call, pool job
// or loop turn of its own. Fails for an undefined label and for what only a hosted loop can do.
absl::StatusOr<PrintedProgram> PrintProgram(const v1::Program& program, std::string_view profile,
                                            const Dialect& dialect = {});

}  // namespace tickwise::conformance
