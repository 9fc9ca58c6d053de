"""What a coroutine on a hosted loop can await. It settles and wakes as JavaScript's does."""

from collections.abc import Callable, Generator
from typing import Any, Generic, Protocol, TypeVar

from tickwise._errors import FailedPreconditionError

T = TypeVar("T")


class Owner(Protocol):
    """What a promise needs of its loop."""

    _steps_under_way: int

    def _queue_reaction(self, reaction: Callable[[], object]) -> None: ...
    def _report_if_unhandled(self, promise: "Promise[Any]") -> None: ...


class Promise(Generic[T]):
    """Made by a loop's `sleep`, `spawn`, `promise` and their kin. Only its first outcome counts."""

    def __init__(self, loop: Owner) -> None:
        self._loop = loop
        self._reactions: list[Callable[[], object]] = []
        self._values: list[T] = []
        self._error: Exception | None = None
        self._is_handled = False

    def done(self) -> bool:
        return bool(self._values) or self._error is not None

    def result(self) -> T:
        """Gives the value, or raises the exception."""
        if self._error is not None:
            self._is_handled = True
            raise self._error
        if not self._values:
            raise FailedPreconditionError("the promise has not settled; run its loop further")
        return self._values[0]

    def resolve(self, value: T) -> None:
        if not self.done():
            self._values.append(value)
            self._wake()

    def reject(self, error: Exception) -> None:
        if self.done():
            return
        self._error = error
        self._wake()
        if not self._is_handled:
            self._loop._report_if_unhandled(self)

    def __await__(self) -> Generator["Promise[T]", None, T]:
        if self._loop._steps_under_way:
            yield self
        elif not self.done():
            raise FailedPreconditionError(
                "only a coroutine on the same hosted loop can await this; start it with loop.spawn"
            )
        return self.result()

    def _then(self, reaction: Callable[[], object]) -> None:
        self._is_handled = True
        self._reactions.append(reaction)
        if self.done():
            self._wake()

    def _follow(self, other: "Promise[T]") -> None:
        """Settles as `other`, which is done, has."""
        if other._error is None:
            self.resolve(other.result())
        else:
            self.reject(other._error)

    def _wake(self) -> None:
        reactions, self._reactions = self._reactions, []
        for reaction in reactions:
            self._loop._queue_reaction(reaction)
