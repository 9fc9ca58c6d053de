// The server's OrderRunner: it runs scripts in confined worker processes, and programs, which are
// only data, in this one. OrderService calls it on each call's own thread.
#pragma once

#include <cstddef>
#include <memory>

#include "service/orders/order_runner.h"

namespace tickwise::service {

struct WorkerOptions {
  // See CoreSharing.
  size_t cores = 0;
  // Runs scripts even without seccomp. The variable TICKWISE_ALLOW_UNCONFINED=1 does so too, since
  // a command's own service and a client's private server take no flags.
  bool allow_unconfined = false;
};

// A worker that overruns its time or its memory is killed, and the call ends as one that met any
// other budget: a run with that reason, a search as incomplete, a check as unknown. If a worker
// crashes the call fails with INTERNAL, and if something else kills it, with UNAVAILABLE.
std::unique_ptr<OrderRunner> MakeWorkerRunner(WorkerOptions options = {});

// The same, with a first worker that is forked now, for calls with these limits. Requires that the
// process has one thread, and holds nothing that a script's author must not see.
std::unique_ptr<OrderRunner> MakeRunnerWithForkedWorker(const Limits& limits,
                                                        WorkerOptions options = {});

}  // namespace tickwise::service
