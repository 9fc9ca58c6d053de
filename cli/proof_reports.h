// What `tickwise prove` prints: the verdicts for people, as JSON and as JUnit XML. The command
// calls these on the main thread.
#pragma once

#include <string>

#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

struct ProofReport {
  std::string Text() const;
  std::string Json() const;
  std::string Junit() const;

  const v1::ProveResponse& proof;
  // FILE, as the user gave it.
  std::string path;
  std::string profile;
};

}  // namespace tickwise::cli
