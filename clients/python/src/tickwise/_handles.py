"""What scheduling calls return."""

from collections.abc import Callable
from typing import Protocol, Self


class Owner(Protocol):
    """What a handle needs of its loop."""

    def _cancel(self, name: str) -> None: ...
    def _set_ref(self, name: str, *, refed: bool) -> None: ...
    def _complete(self, name: str) -> None: ...


class Handle:
    def __init__(self, loop: Owner, name: str) -> None:
        self._loop = loop
        self.name = name


class Immediate(Handle):
    _is_cancelled = False
    _is_refed = True

    def cancel(self) -> None:
        self._is_cancelled = True
        self._loop._cancel(self.name)

    def ref(self) -> Self:
        """Keeps the loop alive while this waits, as at first."""
        self._is_refed = True
        self._loop._set_ref(self.name, refed=True)
        return self

    def unref(self) -> Self:
        """Lets the loop end while this waits."""
        self._is_refed = False
        self._loop._set_ref(self.name, refed=False)
        return self

    def has_ref(self) -> bool:
        return self._is_refed


class Timer(Immediate):
    def __init__(self, loop: Owner, name: str, restart: Callable[[], None]) -> None:
        super().__init__(loop, name)
        self._restart = restart

    def refresh(self) -> Self:
        """Restarts the timer from now, even if it has fired."""
        if not self._is_cancelled:
            self._restart()
        return self


class Io(Handle):
    def complete(self) -> None:
        """Finishes I/O that was started with `completed_by_client`. The next poll reports it."""
        self._loop._complete(self.name)
