// Code takes no time, so a thread that spins until some time has passed would spin for ever. This
// notices such a thread, and pauses it 1 ms for each that it computes: time then passes no faster
// than in a plain run. The hooks for clocks and polls call it, on a loop's thread.
#pragma once

#include <cstdint>

namespace tickwise::shared_clock {

enum class ScriptClock : uint8_t { kHighResolution, kDate };

// For a busy-wait. It also makes each reading 1 ns later than the last.
void CreepOnReading(ScriptClock which);

// For a loop that always has something to do, such as an immediate.
void CreepOnPoll();

}  // namespace tickwise::shared_clock
