// Makes random programs for `conform --generate` and the differential tests. It keeps no state, so
// any thread may call it.
#pragma once

#include <cstdint>

#include "tickwise/v1/program.pb.h"

namespace tickwise::conformance {

// A small random program of timers, intervals, immediates, ticks, microtasks, pool jobs, closes,
// cancel, ref, unref, refresh, busy time, handled and fatal throws, exits and process listeners.
// It ends under every schedule, and PrintProgram gives it no caveat on any profile. The same
// `seed` and `index` give the same program on every machine.
v1::Program GenerateProgram(uint64_t seed, uint64_t index);

}  // namespace tickwise::conformance
