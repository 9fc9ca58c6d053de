// The kernel stamps files with real time. This shows Node each stamp of the run as the time that
// Date showed then, and leaves the files as they are. Its hooks run on any thread.
#pragma once

#include <sys/stat.h>

namespace tickwise::shared_clock {

void MakeTimesVirtual(struct statx& file);

}  // namespace tickwise::shared_clock
