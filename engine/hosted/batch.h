// A Batch is what one call asks of a hosted loop: a program whose main script is the call's own
// operations. Plain data, which the service reads from a request and hands to HostedLoop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/program/program.h"

namespace tickwise::engine {

struct Batch {
  enum class Origin : uint8_t {
    // Its operations are in this batch, and other batches cannot name it.
    kPrivate,
    // The same, but if this is a loop's first batch then later ones can name it.
    kNamed,
    // It stands for the kNamed callback of the same label in the loop's first batch.
    kShared,
    // The client runs it.
    kClient,
  };

  Program program;
  // One for each callback.
  std::vector<Origin> origins;
  // The name of each Op::handle.
  std::vector<std::string> handles;
};

// Whether the operation acts on its handle, as opposed to binding it.
bool UsesHandle(const Op& op);
bool BindsHandle(const Op& op);
bool TakesCallback(const Op& op);
// Requires an operation that takes a callback.
CallbackKind KindScheduledBy(const Op& op);

// How many callbacks the batch's own operations schedule.
uint64_t CountScheduled(const Batch& batch);
size_t EstimateBytes(const Batch& batch);

}  // namespace tickwise::engine
