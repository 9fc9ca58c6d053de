"""What scheduling calls return."""

from collections.abc import Callable
from typing import Protocol, Self

from tickwise.v1.program_pb2 import Operation


class Owner(Protocol):
    """What a handle needs of its loop."""

    def schedule(self, *operations: Operation) -> None: ...
    def _cancel(self, name: str) -> None: ...
    def _complete(self, name: str) -> None: ...


class Handle:
    def __init__(self, loop: Owner, name: str) -> None:
        self._loop = loop
        self.name = name


class Immediate(Handle):
    def cancel(self) -> None:
        self._loop._cancel(self.name)

    def ref(self) -> Self:
        """Keeps the loop alive while this waits, as at first."""
        self._loop.schedule(Operation(ref=self.name))
        return self

    def unref(self) -> Self:
        """Lets the loop end while this waits."""
        self._loop.schedule(Operation(unref=self.name))
        return self


class Timer(Immediate):
    def __init__(self, loop: Owner, name: str, rearm: Callable[[], object]) -> None:
        super().__init__(loop, name)
        self._rearm = rearm

    def refresh(self) -> Self:
        """Restarts the timer from now, even if it has fired."""
        self._rearm()
        self._loop.schedule(Operation(refresh=self.name))
        return self


class Io(Handle):
    def complete(self) -> None:
        """Finishes I/O that was started with `completed_by_client`. The next poll reports it."""
        self._loop._complete(self.name)
