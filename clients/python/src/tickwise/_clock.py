"""A loop's time as its client knows it, which needs no round trip."""

import math
import time

# Code that reads the clock this often without yielding is in a busy-wait, which must end.
_READS_BEFORE_SPIN = 10_000
_READS_PER_SPUN_MS = 1000


class LoopClock:
    def __init__(self) -> None:
        self.is_wall = False
        self._shown_ms = 0.0
        self.set(0.0)

    def set(self, time_ms: float) -> None:
        self._told_ms = time_ms
        self._told_at = time.monotonic()
        self._busy_ms = 0.0
        self._reads = 0
        # A search varies only the times that were read.
        self.was_read = False

    def add_busy(self, duration_ms: float) -> None:
        if 0 < duration_ms < math.inf:
            self._busy_ms += duration_ms

    def is_spinning(self) -> bool:
        """Whether the reading that follows should take a millisecond."""
        self._reads += 1
        if self.is_wall or self._reads <= _READS_BEFORE_SPIN:
            return False
        return self._reads % _READS_PER_SPUN_MS == 0

    def read(self) -> float:
        self.was_read = True
        passed_ms = (time.monotonic() - self._told_at) * 1000 if self.is_wall else self._busy_ms
        # The server tells whole milliseconds, which can be less than an earlier reading.
        self._shown_ms = max(self._shown_ms, self._told_ms + passed_ms)
        return self._shown_ms
