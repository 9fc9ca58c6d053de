// A gRPC service that does no work, against which the service's benchmark measures what gRPC itself
// costs. The benchmark's main thread starts it, and it answers on gRPC's threads.
#pragma once

#include <string>

namespace tickwise::bench {

// Starts a LoopService whose CreateLoop, SetTimeout and Attach do no work, which shows what gRPC
// itself costs. It lasts as long as the process. Returns its loopback address.
std::string StartEmptyService(int callbacks_per_attach);

}  // namespace tickwise::bench
