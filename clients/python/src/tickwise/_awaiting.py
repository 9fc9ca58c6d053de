"""The calls of a loop for coroutines. Each continuation is a microtask of what woke it."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar, overload

from tickwise._callbacks import RealFuture, named, require_callable
from tickwise._errors import FailedPreconditionError
from tickwise._invoker import Exit
from tickwise._promises import Promise
from tickwise._scheduler import IoKind, Scheduler
from tickwise.v1.program_pb2 import Operation

T = TypeVar("T")
FutureT = TypeVar("FutureT", bound=RealFuture)
Work: TypeAlias = Promise[T] | Coroutine[Any, Any, T] | Callable[..., Coroutine[Any, Any, T]]
"""A promise of the loop's, a coroutine, or an async function."""


def awaited_something_real(who: str) -> FailedPreconditionError:
    return FailedPreconditionError(
        f"{who} waits for something that is not on the hosted loop; use loop.sleep for time, and "
        "await real I/O through loop.when_done(future)"
    )


class AwaitingScheduler(Scheduler):
    def __init__(self, loop_id: str, *, created: bool) -> None:
        super().__init__(loop_id, created=created)
        self._steps_under_way = 0
        self._coroutines: dict[Coroutine[Any, Any, Any], None] = {}
        # The loop of a scenario has ended, and its checks are running.
        self._is_being_judged = False

    def now(self) -> float:
        """The loop's time in milliseconds, from its start. In a callback only `busy` moves it."""
        if self._is_scenario and not self._inside():
            raise FailedPreconditionError("a scenario can read the clock only while its loop runs")
        if self._clock.is_spinning():
            self.busy(1)
        return self._clock.read()

    def promise(self) -> Promise[Any]:
        """A promise for you to `resolve` or `reject`."""
        return Promise(self)

    @overload
    def sleep(self, delay_ms: float = 0) -> Promise[None]: ...
    @overload
    def sleep(self, delay_ms: float, value: T) -> Promise[T]: ...
    def sleep(self, delay_ms: float = 0, value: object = None) -> Promise[Any]:
        """As `setTimeout` of Node's `timers/promises`: the timer starts at the call."""
        promise = self.promise()
        self.set_timeout(named("sleep", lambda: promise.resolve(value)), delay_ms)
        return promise

    def io(
        self, *, kind: IoKind = "pool", latency_ms: float = 0, jobs: int | None = None
    ) -> Promise[None]:
        """Simulates a request, and resolves when it is done."""
        promise = self.promise()
        done = named("io", lambda: promise.resolve(None))
        self.start_io(done, kind=kind, latency_ms=latency_ms, jobs=jobs)
        return promise

    def spawn(self, work: Work[T], *arguments: object) -> Promise[T]:
        """Runs a coroutine now, up to its first `await`, as calling an async function does in Node.

        An exception of its that nothing awaits is an uncaught exception of the loop.
        """
        if isinstance(work, Promise):
            return work
        coroutine = work(*arguments) if callable(work) else work
        if isinstance(coroutine, Promise):
            return coroutine
        if not inspect.iscoroutine(coroutine):
            if asyncio.isfuture(coroutine):
                raise awaited_something_real("what the loop was given")
            raise TypeError(f"expected a coroutine, an async function or a promise: {coroutine!r}")
        promise = self.promise()
        self._coroutines[coroutine] = None
        self._step(coroutine, promise)
        return promise

    def race(self, *contenders: Work[Any]) -> Promise[Any]:
        """As `Promise.race`: settles as the first of them does. The losers go on."""
        if not contenders:
            raise TypeError("a race needs a contender")
        winner = self.promise()
        for promise in [self.spawn(work) for work in contenders]:
            promise._then(named("race", partial(winner._follow, promise)))
        return winner

    def gather(self, *works: Work[Any]) -> Promise[list[Any]]:
        """As `Promise.all`: gives all their values, or the first exception."""
        gathered = self.promise()
        promises = [self.spawn(work) for work in works]
        left = len(promises)

        def count(promise: Promise[Any]) -> None:
            nonlocal left
            if promise._error is not None:
                gathered.reject(promise._error)
            elif (left := left - 1) == 0:
                gathered.resolve([each.result() for each in promises])

        for promise in promises:
            promise._then(named("gather", partial(count, promise)))
        if not promises:
            gathered.resolve([])
        return gathered

    def timeout(self, work: Work[T], delay_ms: float) -> Promise[T]:
        """Settles as `work` does, or raises TimeoutError after `delay_ms`. The work goes on."""
        started = self.spawn(work)
        limited = self.promise()
        error = TimeoutError(f"not done in {delay_ms:g} ms")
        timer = self.set_timeout(named("timeout", lambda: limited.reject(error)), delay_ms)

        def in_time() -> None:
            timer.cancel()
            limited._follow(started)

        started._then(in_time)
        return limited

    @overload
    def when_done(
        self, future: RealFuture, *, kind: IoKind = "pool", latency_ms: float | None = None
    ) -> Promise[Any]: ...
    @overload
    def when_done(
        self,
        future: FutureT,
        callback: Callable[[FutureT], object],
        *,
        kind: IoKind = "pool",
        latency_ms: float | None = None,
    ) -> None: ...
    def when_done(
        self,
        future: RealFuture,
        callback: Callable[[Any], object] | None = None,
        *,
        kind: IoKind = "pool",
        latency_ms: float | None = None,
    ) -> Promise[Any] | None:
        """Real I/O. On a virtual loop it takes `latency_ms`, 0 by default, and the loop waits.

        With a `callback` and no `latency_ms` the loop goes on, and calls back in the poll after
        `future` ends.
        """
        if not hasattr(future, "add_done_callback"):
            raise TypeError(f"expected a future, such as asyncio.create_task gives: {future!r}")
        promise = None
        if callback is None:
            promise = self.promise()
            callback = partial(_settle_from, promise)
        report = named("when_done", partial(require_callable(callback), future))
        waits = promise is not None or latency_ms is not None or self._is_scenario
        if waits and not self._clock.is_wall:
            self._start_io(self._bind(report, ready=future), kind, latency_ms=latency_ms)
        else:
            io = self.start_io(report, kind=kind, completed_by_client=True)
            future.add_done_callback(lambda _: io.complete())
        return promise

    def _adopt(self, returned: object) -> None:
        if inspect.iscoroutine(returned):
            self.spawn(returned)

    def _step(self, coroutine: Coroutine[Any, Any, Any], promise: Promise[Any]) -> None:
        name = coroutine.__name__
        self._steps_under_way += 1
        try:
            awaited = coroutine.send(None)
        except StopIteration as stop:
            del self._coroutines[coroutine]
            promise.resolve(stop.value)
        except Exit:
            promise._values.append(None)  # It is over, but wakes nothing.
            raise
        except self._failures() as error:
            del self._coroutines[coroutine]
            # What asyncio.sleep and its kin raise where no asyncio loop runs.
            if isinstance(error, RuntimeError) and str(error) == "no running event loop":
                self._refuse_real_await(name, error)
            else:
                promise.reject(error)
        else:
            if isinstance(awaited, Promise):
                awaited._then(named(name, lambda: self._step(coroutine, promise)))
            else:
                self._refuse_real_await(name, None)
        finally:
            self._steps_under_way -= 1

    def _refuse_real_await(self, name: str, cause: Exception | None) -> None:
        """Not raised in the coroutine, whose `except` might hide it."""
        self._fault = awaited_something_real(repr(name))
        self._fault.__cause__ = cause
        if not self._inside():
            raise self._fault

    def _queue_reaction(self, reaction: Callable[[], object]) -> None:
        if self._is_being_judged:
            reaction()
        else:
            self.queue_microtask(reaction)

    def _report_if_unhandled(self, promise: Promise[Any]) -> None:
        """As in Node, a rejection has until the end of the drain to be awaited."""

        def look_again() -> None:
            self.schedule(Operation(queue_microtask=self._task(unhandled_rejection)))

        def unhandled_rejection() -> None:
            if promise._is_handled:
                return
            if self._jobs:
                self.schedule(Operation(next_tick=self._task(look_again)))
            else:
                promise.result()

        if not self._is_being_judged:
            look_again()

    def _close_coroutines(self) -> None:
        """Otherwise their `finally` blocks would call the loop whenever they are collected."""
        self._is_clearing_up = True
        coroutines, self._coroutines = self._coroutines, {}
        for coroutine in coroutines:
            with suppress(Exception):
                coroutine.close()
        self._is_clearing_up = False


def _settle_from(promise: Promise[Any], future: RealFuture) -> None:
    try:
        promise.resolve(future.result())
    except asyncio.CancelledError:
        promise.reject(FailedPreconditionError("the future of when_done was cancelled"))
    except Exception as error:
        promise.reject(error)
