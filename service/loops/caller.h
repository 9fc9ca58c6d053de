#ifndef TICKWISE_SERVICE_LOOPS_CALLER_H_
#define TICKWISE_SERVICE_LOOPS_CALLER_H_

#include <string>

namespace tickwise::service {

// What a call's metadata says.
struct Caller {
  // Who owns the loops that it makes. Empty on a server without authentication.
  std::string identity;
  std::string routing_key;
};

}  // namespace tickwise::service

#endif  // TICKWISE_SERVICE_LOOPS_CALLER_H_
