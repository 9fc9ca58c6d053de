"""The scheduling calls of a loop."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from tickwise._callbacks import Entry, RealFuture, require_callable
from tickwise._handles import Immediate, Io, Timer
from tickwise._invoker import Exit, Invoker
from tickwise.v1 import program_pb2 as programs
from tickwise.v1.program_pb2 import Operation

Callback: TypeAlias = Callable[..., object] | str
"""A function, which may be async, or a name that was given to `register`."""
IoKind: TypeAlias = Literal["pool", "read_file", "socket", "pending"]


class Scheduler(Invoker):
    """Inside a callback, calls are gathered and go with its result. Elsewhere each is sent."""

    def register(self, name: str, function: Callable[..., object]) -> None:
        """Names a function, so that another client can take over callbacks scheduled by name."""
        self._callbacks[name] = Entry(require_callable(function), repeats=True)

    def set_timeout(self, callback: Callback, delay_ms: float = 0, *arguments: object) -> Timer:
        target = self._bind(callback, arguments)
        return self._start_timer("set_timeout", programs.Timer(**target, delay_ms=delay_ms))

    def set_interval(self, callback: Callback, delay_ms: float = 0, *arguments: object) -> Timer:
        target = self._bind(callback, arguments, repeats=True)
        return self._start_timer("set_interval", programs.Timer(**target, delay_ms=delay_ms))

    def set_immediate(self, callback: Callback, *arguments: object) -> Immediate:
        target = self._bind(callback, arguments)
        self.schedule(Operation(set_immediate=programs.Task(**target)))
        return Immediate(self, target["handle"])

    def next_tick(self, callback: Callback, *arguments: object) -> None:
        task = self._task(callback, arguments)
        self._jobs.add(task.client_callback)
        self.schedule(Operation(next_tick=task))

    def queue_microtask(self, callback: Callback) -> None:
        task = self._task(callback)
        self._jobs.add(task.client_callback)
        self.schedule(Operation(queue_microtask=task))

    def close_handle(self, callback: Callback) -> None:
        """Runs `callback` in the close phase."""
        self.schedule(Operation(close_handle=self._task(callback)))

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
        fields = {"latency_ms": latency_ms, "jobs": jobs}
        return self._start_io(
            self._bind(callback), kind, completed_by_client=completed_by_client, **fields
        )

    def on_before_exit(self, callback: Callback) -> None:
        self.schedule(Operation(on_before_exit=self._task(callback, repeats=True)))

    def on_exit(self, callback: Callback) -> None:
        self.schedule(Operation(on_exit=self._task(callback, repeats=True)))

    def on_uncaught_exception(self, callback: Callable[[Exception], object] | str) -> None:
        """The listener also gets the rejections that nothing awaits."""
        self.schedule(Operation(on_uncaught_exception=self._task(callback, repeats=True)))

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
            raise Exit

    def _bind(
        self,
        callback: Callback,
        arguments: tuple[object, ...] = (),
        *,
        repeats: bool = False,
        ready: RealFuture | None = None,
    ) -> dict[str, Any]:
        if isinstance(callback, str):
            if arguments:
                raise TypeError("a callback given by name takes no arguments")
            return {"client_callback": callback, "handle": self._callbacks.new_name(callback)}
        name = self._callbacks.new_name(getattr(callback, "__name__", "callback"))
        self._callbacks[name] = Entry(require_callable(callback), arguments, repeats, ready)
        return {"client_callback": name, "handle": name}

    def _task(
        self, callback: Callback, arguments: tuple[object, ...] = (), *, repeats: bool = False
    ) -> programs.Task:
        target = self._bind(callback, arguments, repeats=repeats)
        return programs.Task(client_callback=target["client_callback"])

    def _start_io(self, target: dict[str, Any], kind: IoKind, **fields: Any) -> Io:
        io = programs.Io(**target, kind=f"IO_KIND_{kind.upper()}", **fields)
        if io.completed_by_client and self._inside():
            with self._io_lock:
                self._unannounced_io[io.handle] = False
        self.schedule(Operation(start_io=io))
        return Io(self, io.handle)

    def _start_timer(self, action: str, arguments: programs.Timer) -> Timer:
        name = arguments.handle
        entry = self._callbacks.get(name)
        fields: dict[str, Any] = {action: arguments}

        def restart() -> None:
            running = self._inside()
            is_firing = running and running.invocation.client_callback == name
            is_live = is_firing or name in self._callbacks
            if entry:
                self._callbacks[name] = entry
            if is_live:
                self.schedule(Operation(refresh=name))
                return
            # The loop forgets old timers, so this one is made anew. One by name may still wait.
            if not entry:
                self._cancel(name)
            self.schedule(Operation(**fields))
            if not timer.has_ref():
                timer.unref()

        self.schedule(Operation(**fields))
        timer = Timer(self, name, restart)
        return timer
