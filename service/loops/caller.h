// Who makes a call, as its metadata says. CallGate fills it in and the loop registry reads it.
// Plain data, of which each call has its own.
#pragma once

#include <string>

namespace tickwise::service {

struct Caller {
  // Who owns the loops that it makes. Empty on a server without authentication.
  std::string identity;
  std::string routing_key;
};

}  // namespace tickwise::service
