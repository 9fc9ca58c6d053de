// Validates the operations in a request, and turns them into the engine's Program or Batch. The
// handlers of both services call these, from any thread.
#pragma once

#include <functional>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/hosted/batch.h"
#include "engine/node/profile.h"
#include "engine/program/program.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::service {

using Operations = google::protobuf::RepeatedPtrField<v1::Operation>;
using Callbacks = google::protobuf::RepeatedPtrField<v1::Callback>;

// Validates and links a program. An error names its field from the request's `program`.
//
// Witnesses depend on the numbers that this gives to callbacks and handles: keep them.
absl::StatusOr<engine::Program> ReadProgram(const v1::Program& program,
                                            const engine::NodeProfile& profile);

struct BatchSource {
  // The request's field that holds `operations`.
  std::string_view field;
  // The request is a single scheduling call, so `field` is the argument of its one operation.
  bool single = false;
  const Operations& operations;
  const Callbacks& callbacks;
  // Whether the loop has a callback of this label.
  std::function<bool(std::string_view)> is_shared = [](std::string_view) { return false; };
};

// The same for a call to a hosted loop.
absl::StatusOr<engine::Batch> ReadBatch(const BatchSource& source,
                                        const engine::NodeProfile& profile);

// For a request's own field that names a handle or a client's callback.
absl::Status CheckName(std::string_view field, std::string_view name);

// Milliseconds from a client, which must be from 0 to about 30 years.
absl::StatusOr<engine::Micros> ReadDuration(std::string_view field, double milliseconds);

}  // namespace tickwise::service
