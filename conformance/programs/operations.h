// Reads the parts that a program's operations have in common, whatever their kind. The code that
// generates, prints, shrinks and hosts programs calls it, from any thread.
#pragma once

#include <optional>
#include <string>

#include "google/protobuf/repeated_ptr_field.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::conformance {

using Operations = google::protobuf::RepeatedPtrField<v1::Operation>;

// What an operation schedules, whether its arguments are a Timer, a Task or an Io.
struct Scheduled {
  std::optional<std::string> callback;
  std::optional<std::string> log;
  bool runs_in_client = false;
  std::string handle;
};

// Nothing for an operation that schedules nothing.
std::optional<Scheduled> ScheduledBy(const v1::Operation& operation);

// Whether it is done exactly once each time that its callback runs.
bool IsPlain(const v1::Operation& operation);

}  // namespace tickwise::conformance
