// The credentials of one listening port. They take the current certificates at each handshake, and
// have the gate see each call as its headers arrive, so that none is lost in a shutdown. gRPC's C++
// API offers neither without a file watcher or TLS, so this uses its C API. The server makes them
// when it starts, and gRPC calls them on its own threads.
#pragma once

#include <memory>

#include "grpcpp/security/server_credentials.h"
#include "service/server/call_gate.h"

namespace tickwise::service {

// The result and `gate` must outlive the gRPC server. Requires that the gate has its secrets.
std::shared_ptr<grpc::ServerCredentials> MakePortCredentials(CallGate& gate);

}  // namespace tickwise::service
