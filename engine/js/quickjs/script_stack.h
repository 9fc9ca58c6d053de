// Gives a script a stack that is deep enough for as many calls as V8 allows. A subject wraps each
// run in this. The run stays on the calling thread, and only changes stacks.
#pragma once

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "engine/world/world.h"

namespace tickwise::engine {

// What QuickJS may use: about as many calls as V8 allows, which is more than a thread's stack
// holds.
inline constexpr size_t kScriptStackSize = size_t{20} << 20;

// Calls `run` on a stack with that much room. Notes a gap if it goes so deep that V8's stack might
// have been full, which includes filling ours.
void RunOnScriptStack(World& world, absl::FunctionRef<void()> run);

}  // namespace tickwise::engine
