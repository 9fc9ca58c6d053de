// How each of a Node loop's queues enters a callback in a snapshot, on the thread that drives the
// loop.
#pragma once

#include "engine/loop/event.h"
#include "engine/world/world.h"

namespace tickwise::engine {

inline void AddWaiting(const Callback& callback, LoopSnapshot& snapshot) {
  snapshot.callbacks.push_back(callback.id);
  snapshot.tickets.push_back(callback.ticket);
}

}  // namespace tickwise::engine
