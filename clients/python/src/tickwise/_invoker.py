"""Runs a loop's callbacks, and gathers what they do, apart from how messages travel."""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from tickwise._callbacks import Callbacks, RealFuture
from tickwise._clock import LoopClock
from tickwise._errors import FailedPreconditionError, NotFoundError, TickwiseError
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import CALLBACK_KIND_UNCAUGHT_EXCEPTION
from tickwise.v1.program_pb2 import Operation

Change: TypeAlias = loops.ScheduleRequest | loops.CancelRequest | loops.CompleteIoRequest


class Exit(BaseException):
    """Unwinds a callback that called `exit`."""


@dataclass
class Running:
    invocation: loops.Invocation
    thread: int = field(default_factory=threading.get_ident)
    result: loops.CallbackResult = field(default_factory=loops.CallbackResult)


class Invoker(ABC):
    def __init__(self, loop_id: str, *, created: bool) -> None:
        self.id = loop_id
        """Empty in `explore_loop`."""
        self._callbacks = Callbacks(created=created)
        self._clock = LoopClock()
        self._running: Running | None = None
        # Kept until the server is known to have it.
        self._last_result: loops.CallbackResult | None = None
        self._last_error: Exception | None = None
        # Why the loop's order can no longer be trusted. Every advance raises it.
        self._fault: TickwiseError | None = None
        # The names of the ticks and microtasks that wait.
        self._jobs: set[str] = set()
        # A scenario must repeat itself, so real time may never decide when its I/O ends.
        self._is_scenario = False
        self._is_clearing_up = False
        self._io_lock = threading.Lock()
        # I/O that the server has not heard of yet, and whether it is already complete.
        self._unannounced_io: dict[str, bool] = {}

    @abstractmethod
    def _send(self, change: Change) -> None: ...

    @abstractmethod
    def _adopt(self, returned: object) -> None:
        """Takes what a callback returned, which may be a coroutine."""

    @property
    def is_repeat(self) -> bool:
        """Whether the running callback was begun before, by a client that did not finish it."""
        return self._running is not None and self._running.invocation.repeat

    def schedule(self, *operations: Operation) -> None:
        """Adds operations of program.proto, all or none."""
        if running := self._inside():
            running.result.operations.extend(operations)
        else:
            self._post(loops.ScheduleRequest(loop_id=self.id, operations=operations))
        for each in operations:
            if each.busy_ms:
                self._clock.add_busy(each.busy_ms * (each.repeat if each.HasField("repeat") else 1))

    def _inside(self) -> Running | None:
        running = self._running
        return running if running and running.thread == threading.get_ident() else None

    def _post(self, change: Change) -> None:
        if self._is_clearing_up:
            return
        if self.id:
            self._send(change)
        elif not harmless_errors(change):
            raise FailedPreconditionError(
                "a scenario's loop takes calls only from the scenario and its callbacks"
            )

    def _hosted_id(self) -> str:
        if not self.id:
            raise FailedPreconditionError(
                "a loop in a search is on no server; replay its witness to look at it"
            )
        return self.id

    def _cancel(self, name: str) -> None:
        self._callbacks.pop(name, None)
        if self._inside():
            self.schedule(Operation(cancel=name))
        else:
            # Unlike Schedule, this acts before the timers that are due.
            self._post(loops.CancelRequest(loop_id=self.id, handle=name))

    def _set_ref(self, name: str, *, refed: bool) -> None:
        self.schedule(Operation(ref=name) if refed else Operation(unref=name))

    def _complete(self, name: str) -> None:
        with self._io_lock:
            if name in self._unannounced_io:
                self._unannounced_io[name] = True
                return
        self._post(loops.CompleteIoRequest(loop_id=self.id, handle=name))

    def _result_arrived(self) -> None:
        """Sends the completions that overtook the result which started their I/O."""
        with self._io_lock:
            announced, self._unannounced_io = self._unannounced_io, {}
        for name, is_complete in announced.items():
            if is_complete:
                self._complete(name)

    def _result_refused(self, error: TickwiseError) -> None:
        """The same result would be refused for ever, so the callback counts as having raised."""
        assert self._last_result is not None
        sequence = self._last_result.sequence
        self._last_result = loops.CallbackResult(sequence=sequence, error=message_of(error))
        self._last_error = error
        self._unannounced_io.clear()
        self._jobs.clear()

    def _raise_fault(self) -> None:
        if self._fault:
            raise self._fault

    def _real_work_before(self, invocation: loops.Invocation) -> RealFuture | None:
        entry = self._callbacks.get(invocation.client_callback)
        return entry.ready if entry else None

    def _invoke(self, invocation: loops.Invocation) -> loops.CallbackResult:
        self._raise_fault()
        if self._last_result and self._last_result.sequence == invocation.event.sequence:
            return self._last_result  # It ran here, and only the answer was lost.
        name = invocation.client_callback
        entry = self._callbacks.take(name)
        self._jobs.discard(name)
        is_listener = invocation.event.kind == CALLBACK_KIND_UNCAUGHT_EXCEPTION
        arguments = (self._error_for(invocation.error),) if is_listener else entry.arguments
        try:
            result = self._call(invocation, lambda: self._adopt(entry.function(*arguments)))
        except BaseException:
            # Such as KeyboardInterrupt: the callback stays due, for `resume`.
            self._callbacks[name] = entry
            self._unannounced_io.clear()
            raise
        self._raise_fault()
        if self.id:
            self._last_result = result
        return result

    def _call(
        self, invocation: loops.Invocation, body: Callable[[], object]
    ) -> loops.CallbackResult:
        running = self._running = Running(invocation)
        running.result.sequence = invocation.event.sequence
        self._clock.set(invocation.now_ms)
        try:
            body()
        except Exit:
            pass
        except self._failures() as error:
            if self._running is not running:
                raise  # From a scenario, after it has run its loop.
            self._last_error = error
            running.result.error = message_of(error)
        finally:
            self._leave()
        return running.result

    def _failures(self) -> tuple[type[Exception], ...]:
        """What fails a scenario's run. pytest.fail and pytest.raises raise no Exception."""
        pytest = sys.modules.get("pytest") if self._is_scenario else None
        return (Exception, pytest.fail.Exception) if pytest else (Exception,)

    def _leave(self) -> None:
        if self._running:
            self._running.result.read_clock = self._clock.was_read
        self._running = None

    def _error_for(self, message: str) -> Exception:
        """The exception that a callback of ours raised, unless the loop reports another."""
        error, self._last_error = self._last_error, None
        return error if error and message_of(error) == message else Exception(message)


def harmless_errors(change: Change) -> list[type[Exception]]:
    """A timer whose name the loop has forgotten has run, so it needs no cancel, ref or unref."""
    if isinstance(change, loops.ScheduleRequest):
        actions = [each.WhichOneof("action") for each in change.operations]
        return [NotFoundError] if actions in (["ref"], ["unref"]) else []
    return [NotFoundError] if isinstance(change, loops.CancelRequest) else []


def message_of(error: BaseException) -> str:
    return str(error)[:1000].encode(errors="replace").decode()
