// The two gRPC services, which only connect gRPC to the classes that do the work. The server makes
// them when it starts, and gRPC calls them on its own threads.
#pragma once

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "service/loops/executor.h"
#include "service/loops/loop_registry.h"
#include "service/orders/order_runner.h"
#include "service/server/admission.h"
#include "service/server/call_gate.h"

namespace tickwise::service {

// What the handlers work with. All of it must outlive them.
struct Backend {
  CallGate& gate;
  Admission& admission;
  Executor& executor;
  LoopRegistry& loops;
  OrderRunner& runner;
  bool needs_tokens = false;
};

std::unique_ptr<grpc::Service> MakeLoopService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeOrderService(const Backend& backend);

}  // namespace tickwise::service
