// The server's OrderRunner: it runs scripts in confined worker processes, and programs, which are
// only data, in this one. OrderService calls it on each call's own thread.
#pragma once

#include <memory>

#include "service/orders/order_runner.h"

namespace tickwise::service {

// A worker that overruns its time or its memory is killed, and the call ends as one that met any
// other budget: a run with that reason, a search as incomplete, a check as unknown. If a worker
// crashes the call fails with INTERNAL, and if something else kills it, with UNAVAILABLE.
std::unique_ptr<OrderRunner> MakeWorkerRunner();

// The same, with a first worker that is forked now, for calls with these limits. Requires that the
// process has one thread, and holds nothing that a script's author must not see.
std::unique_ptr<OrderRunner> MakeRunnerWithForkedWorker(const Limits& limits);

}  // namespace tickwise::service
