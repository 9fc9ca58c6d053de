// The ways in which `tickwise run` prints a run: as the script's own output, as a trace, or as
// JSON. The command calls one on the main thread with each part as it arrives, and it keeps no
// events.
#pragma once

#include <memory>
#include <string>

#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

class RunPrinter {
 public:
  virtual ~RunPrinter() = default;

  virtual void Print(const v1::RunResponse& part) = 0;
  // `exit_code` is the command's. Not called for a run that failed before its first part.
  virtual void Finish(const v1::RunResult& /*result*/, int /*exit_code*/) {}
};

// What the script prints, on the stream that it prints to.
std::unique_ptr<RunPrinter> MakeOutputPrinter();
// A row for each callback.
std::unique_ptr<RunPrinter> MakeTracePrinter();
std::unique_ptr<RunPrinter> MakeJsonPrinter(std::string profile);

}  // namespace tickwise::cli
