"""The functions that a loop can ask for, by the names under which they were scheduled."""

import asyncio
import concurrent.futures
import itertools
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from tickwise._errors import FailedPreconditionError

RealFuture: TypeAlias = asyncio.Future[Any] | concurrent.futures.Future[Any]


@dataclass(frozen=True)
class Entry:
    function: Callable[..., object]
    arguments: tuple[object, ...] = ()
    repeats: bool = False
    ready: RealFuture | None = None
    """Real work that must be over before the function runs."""


class Callbacks(dict[str, Entry]):
    def __init__(self, *, created: bool) -> None:
        # The names of a loop that we did not create must differ from its creator's.
        self._suffix = "#" if created else f"#{uuid.uuid4().hex[:8]}-"
        self._counter = itertools.count(1)

    def new_name(self, label: str) -> str:
        return f"{label[:64].lstrip('#') or 'callback'}{self._suffix}{next(self._counter)}"

    def take(self, name: str) -> Entry:
        """Forgets a function that runs once. A refresh sets it again."""
        if entry := self.get(name):
            if not entry.repeats:
                self.pop(name, None)
            return entry
        head, _, number = name.rpartition(self._suffix)
        if head and number.isdigit():
            return Entry(lambda: None)  # It was cancelled while its invocation was on the way.
        raise FailedPreconditionError(f"the callback {name!r} is due; register a function for it")


def label_of(name: str) -> str:
    """The name that a function was scheduled under, without its number."""
    return re.sub(r"#[\da-f-]+$", "", name)


def named(name: str, function: Callable[[], object]) -> Callable[[], object]:
    """Gives a lambda the label that its events will have."""
    function.__name__ = name
    return function


def require_callable(function: Callable[..., object]) -> Callable[..., object]:
    if not callable(function):
        raise TypeError(f"a callback must be a function, not {function!r}")
    return function
