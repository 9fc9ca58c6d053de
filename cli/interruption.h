// Turns Ctrl-C, and a request to end, into a flag, so that a command can end what it started and
// remove its files. A command calls `CatchInterruptions` once; any thread may then poll.
#pragma once

namespace tickwise::cli {

// What a second signal of the same kind does.
enum class SecondSignal : bool { kChangesNothing, kEndsProcess };

void CatchInterruptions(SecondSignal second = SecondSignal::kChangesNothing);

bool Interrupted();

// As a shell reports a process that the signal ended. Requires Interrupted().
int ExitCodeOfInterruption();

}  // namespace tickwise::cli
