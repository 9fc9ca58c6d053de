"""The scheduling calls of a loop, apart from how messages travel."""

import asyncio
import concurrent.futures
import inspect
import itertools
import threading
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

from tickwise._errors import FailedPreconditionError, NotFoundError
from tickwise._handles import Immediate, Io, Timer
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1 import program_pb2 as programs
from tickwise.v1.event_pb2 import CALLBACK_KIND_UNCAUGHT_EXCEPTION
from tickwise.v1.program_pb2 import Operation

Callback: TypeAlias = Callable[[], object] | str
"""A function, or a name that was given to `register`."""
IoKind: TypeAlias = Literal["pool", "read_file", "socket", "pending"]
Change: TypeAlias = loops.ScheduleRequest | loops.CancelRequest | loops.CompleteIoRequest
FutureT = TypeVar("FutureT", bound=asyncio.Future[Any] | concurrent.futures.Future[Any])


class _Exit(BaseException):
    """Unwinds a callback that called `exit`."""


@dataclass
class _Running:
    invocation: loops.Invocation
    thread: int = field(default_factory=threading.get_ident)
    operations: list[Operation] = field(default_factory=list)


class Scheduler(ABC):
    """Inside a callback, calls are gathered and go with its result. Elsewhere each is sent."""

    def __init__(self, loop_id: str, *, created: bool) -> None:
        self.id = loop_id
        # The names of a loop that we did not create must differ from its creator's.
        self._suffix = "#" if created else f"#{uuid.uuid4().hex[:8]}-"
        self._counter = itertools.count(1)
        self._registered: dict[str, Callable[..., object]] = {}
        self._repeating: dict[str, Callable[..., object]] = {}
        self._once: dict[str, Callable[..., object]] = {}
        self._running: _Running | None = None
        self._last_result: loops.CallbackResult | None = None
        self._last_error: Exception | None = None
        self._io_lock = threading.Lock()
        # I/O that the server has not heard of yet, and whether it is already complete.
        self._unannounced_io: dict[str, bool] = {}

    @abstractmethod
    def _send(self, change: Change) -> None: ...

    @property
    def is_repeat(self) -> bool:
        """Whether the running callback was begun before, by a client that did not finish it."""
        return self._running is not None and self._running.invocation.repeat

    def register(self, name: str, function: Callable[..., object]) -> None:
        """Names a function, so that another client can take over callbacks scheduled by name."""
        self._registered[name] = _synchronous(function)

    def set_timeout(self, callback: Callback, delay_ms: float = 0) -> Timer:
        return self._start_timer("set_timeout", callback, delay_ms, self._once)

    def set_interval(self, callback: Callback, delay_ms: float = 0) -> Timer:
        return self._start_timer("set_interval", callback, delay_ms, self._repeating)

    def set_immediate(self, callback: Callback) -> Immediate:
        target = self._bind(callback, self._once)
        self.schedule(Operation(set_immediate=programs.Task(**target)))
        return Immediate(self, target["handle"])

    def next_tick(self, callback: Callback) -> None:
        self.schedule(Operation(next_tick=self._task(callback, self._once)))

    def queue_microtask(self, callback: Callback) -> None:
        self.schedule(Operation(queue_microtask=self._task(callback, self._once)))

    def close_handle(self, callback: Callback) -> None:
        """Runs `callback` in the close phase."""
        self.schedule(Operation(close_handle=self._task(callback, self._once)))

    def start_io(
        self,
        callback: Callback,
        *,
        kind: IoKind = "pool",
        latency_ms: float = 0,
        jobs: int | None = None,
        completed_by_client: bool = False,
    ) -> Io:
        """Simulates a request, as in the message Io of program.proto."""
        io = programs.Io(
            **self._bind(callback, self._once),
            kind=f"IO_KIND_{kind.upper()}",
            latency_ms=latency_ms,
            jobs=jobs,
            completed_by_client=completed_by_client,
        )
        if completed_by_client and self._inside():
            with self._io_lock:
                self._unannounced_io[io.handle] = False
        self.schedule(Operation(start_io=io))
        return Io(self, io.handle)

    def when_done(
        self, future: FutureT, callback: Callable[[FutureT], object], *, kind: IoKind = "pool"
    ) -> None:
        """Real I/O: keeps the loop alive, and calls `callback` in the poll after `future` ends."""
        _synchronous(callback)
        io = self.start_io(lambda: callback(future), kind=kind, completed_by_client=True)
        future.add_done_callback(lambda _: io.complete())

    def on_before_exit(self, callback: Callback) -> None:
        self.schedule(Operation(on_before_exit=self._task(callback, self._repeating)))

    def on_exit(self, callback: Callback) -> None:
        self.schedule(Operation(on_exit=self._task(callback, self._repeating)))

    def on_uncaught_exception(self, callback: Callable[[Exception], object] | str) -> None:
        self.schedule(Operation(on_uncaught_exception=self._task(callback, self._repeating)))

    def log(self, line: str) -> None:
        """Prints a line in the loop's events."""
        self.schedule(Operation(log=line))

    def busy(self, duration_ms: float) -> None:
        """Lets the loop's time pass without yielding."""
        self.schedule(Operation(busy_ms=duration_ms))

    def exit(self, code: int = 0) -> None:
        """Ends the loop, as process.exit does. Inside a callback it does not return."""
        self.schedule(Operation(exit=code))
        if self._inside():
            raise _Exit

    def schedule(self, *operations: Operation) -> None:
        """Adds operations of program.proto, all or none."""
        if running := self._inside():
            running.operations += operations
        else:
            self._send(loops.ScheduleRequest(loop_id=self.id, operations=operations))

    def _inside(self) -> _Running | None:
        running = self._running
        return running if running and running.thread == threading.get_ident() else None

    def _bind(self, callback: Callable[..., object] | str, table: dict[str, Any]) -> dict[str, Any]:
        label = callback if isinstance(callback, str) else getattr(callback, "__name__", "callback")
        name = f"{label[:64].lstrip('#') or 'callback'}{self._suffix}{next(self._counter)}"
        if isinstance(callback, str):
            return {"client_callback": callback, "handle": name}
        table[name] = _synchronous(callback)
        return {"client_callback": name, "handle": name}

    def _task(self, callback: Callable[..., object] | str, table: dict[str, Any]) -> programs.Task:
        return programs.Task(client_callback=self._bind(callback, table)["client_callback"])

    def _start_timer(
        self, action: str, callback: Callback, delay_ms: float, table: dict[str, Any]
    ) -> Timer:
        target = self._bind(callback, table)
        fields: dict[str, Any] = {action: programs.Timer(**target, delay_ms=delay_ms)}
        self.schedule(Operation(**fields))
        entry = {} if isinstance(callback, str) else {target["handle"]: callback}
        return Timer(self, target["handle"], rearm=lambda: table.update(entry))

    def _cancel(self, name: str) -> None:
        self._once.pop(name, None)
        self._repeating.pop(name, None)
        if self._inside():
            self.schedule(Operation(cancel=name))
        else:
            # Unlike Schedule, this acts before the timers that are due.
            self._send(loops.CancelRequest(loop_id=self.id, handle=name))

    def _complete(self, name: str) -> None:
        with self._io_lock:
            if name in self._unannounced_io:
                self._unannounced_io[name] = True
                return
        self._send(loops.CompleteIoRequest(loop_id=self.id, handle=name))

    def _result_arrived(self) -> None:
        """Sends the completions that overtook the result which started their I/O."""
        with self._io_lock:
            announced, self._unannounced_io = self._unannounced_io, {}
        for name, is_complete in announced.items():
            if is_complete:
                self._complete(name)

    def _function_for(self, name: str) -> Callable[..., object]:
        for table in (self._once, self._repeating, self._registered):
            if name in table:
                return table[name]
        head, _, number = name.rpartition(self._suffix)
        if head and number.isdigit():
            return lambda: None  # It was cancelled while its invocation was on the way.
        raise FailedPreconditionError(f"the callback {name!r} is due; register a function for it")

    def _invoke(self, invocation: loops.Invocation) -> loops.CallbackResult:
        if self._last_result and self._last_result.sequence == invocation.event.sequence:
            return self._last_result  # It ran here, and only the answer was lost.
        name = invocation.client_callback
        function = self._function_for(name)
        arguments = [self._error_for(invocation.error)] if _is_uncaught(invocation) else []
        # Forgotten first, so that a refresh from inside can bring it back.
        was_once = self._once.pop(name, None)
        running = self._running = _Running(invocation)
        result = loops.CallbackResult(sequence=invocation.event.sequence)
        try:
            function(*arguments)
        except _Exit:
            pass
        except Exception as error:
            self._last_error = error
            result.error = _message_of(error)
        except BaseException:
            # Such as KeyboardInterrupt: the callback stays due, for `resume`.
            if was_once:
                self._once[name] = function
            self._unannounced_io.clear()
            raise
        finally:
            self._running = None
        result.operations.extend(running.operations)
        self._last_result = result
        return result

    def _error_for(self, message: str) -> Exception:
        """The exception that a callback of ours raised, unless the loop reports another."""
        error, self._last_error = self._last_error, None
        return error if error and _message_of(error) == message else Exception(message)


def harmless_errors(change: Change) -> list[type[Exception]]:
    """A timer whose name the loop has forgotten has run, and so needs no cancelling."""
    return [NotFoundError] if isinstance(change, loops.CancelRequest) else []


def _message_of(error: Exception) -> str:
    return str(error)[:1000].encode(errors="replace").decode()


def _is_uncaught(invocation: loops.Invocation) -> bool:
    return invocation.event.kind == CALLBACK_KIND_UNCAUGHT_EXCEPTION


def _synchronous(function: Callable[..., object]) -> Callable[..., object]:
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"a callback must be a function that is not async, not {function!r}")
    return function
