// Plain sleeps of native code, as opposed to waits that another thread can end. Their hooks are
// here, and run on any thread of any process.
#pragma once

namespace tickwise::shared_clock {

// The thread has read CLOCK_MONOTONIC_RAW. The Abseil in newer Nodes does so around sleeps, when a
// lock is first contended, to measure the CPU's speed. The thread's next sleep is then real.
void NoteRawReading();

}  // namespace tickwise::shared_clock
