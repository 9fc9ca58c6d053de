"""A small event loop, served so that `tickwise conform --server ADDRESS` can test it.

usage: testee.py ADDRESS    (docs/testee.md is the guide)
"""

import heapq
import itertools
import sys
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import grpc

from tickwise.v1 import event_pb2, order_service_pb2, program_pb2

Task = program_pb2.Task | program_pb2.Timer


class Loop:
    """Stands for your loop. It runs one program on virtual time, and notes what that prints."""

    def __init__(self, program: program_pb2.Program) -> None:
        self.callbacks = {each.label: each.operations for each in program.callbacks}
        self.runs: Counter[str] = Counter()
        self.now = 0
        self.timers: list[tuple[int, int, Task]] = []
        self.arrivals = itertools.count()
        self.queues: dict[str, deque[Task]] = {
            name: deque() for name in ("next_tick", "queue_microtask", "set_immediate")
        }
        self.response = order_service_pb2.RunResponse()
        for operation in program.main:
            self.perform(operation, run=1)

    def perform(self, operation: program_pb2.Operation, run: int) -> None:
        last_run = operation.last_run if operation.HasField("last_run") else run
        if not operation.first_run <= run <= last_run:
            return
        action = operation.WhichOneof("action")
        for _ in range(operation.repeat if operation.HasField("repeat") else 1):
            if action == "log":
                self.log(operation.log)
            elif action == "set_timeout":
                delay = operation.set_timeout.delay_ms
                due = self.now + (int(delay) if 1 <= delay < 2**31 else 1)
                heapq.heappush(self.timers, (due, next(self.arrivals), operation.set_timeout))
            elif action in self.queues:
                self.queues[action].append(getattr(operation, action))
            else:
                raise NotImplementedError(f"this loop has no {action}")

    def log(self, line: str) -> None:
        self.response.output.add(stream=order_service_pb2.OUTPUT_STREAM_STDOUT, text=line + "\n")
        self.response.events.add(time_ms=self.now, lines=[line])

    def call(self, task: Task) -> None:
        if task.HasField("log"):
            self.log(task.log)
        self.runs[task.callback] += 1
        for operation in self.callbacks.get(task.callback, ()):
            self.perform(operation, self.runs[task.callback])

    def drain(self) -> None:
        ticks, microtasks = self.queues["next_tick"], self.queues["queue_microtask"]
        while ticks or microtasks:
            for queue in (ticks, microtasks):
                while queue:
                    self.call(queue.popleft())

    def run(self) -> None:
        immediates = self.queues["set_immediate"]
        self.drain()
        while self.timers or immediates:
            # With no time passing, a chain of immediates would keep every timer waiting.
            self.now = self.now + 1 if immediates else self.timers[0][0]
            for _ in range(len(immediates)):
                self.call(immediates.popleft())
                self.drain()
            while self.timers and self.timers[0][0] <= self.now:
                self.call(heapq.heappop(self.timers)[2])
                self.drain()


def list_profiles(_request: bytes, _context: grpc.ServicerContext) -> bytes:
    response = order_service_pb2.ListProfilesResponse()
    response.profiles.add(name="node24", is_default=True)
    return response.SerializeToString()


def run(message: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
    request = order_service_pb2.RunRequest.FromString(message)
    try:
        if not request.HasField("program"):
            raise NotImplementedError("this loop runs no JavaScript")
        loop = Loop(request.program)
        loop.run()
    except NotImplementedError as gap:
        # The harness skips the case, with these words.
        context.abort(grpc.StatusCode.UNIMPLEMENTED, str(gap))
    loop.response.result.reason = event_pb2.END_REASON_FINISHED
    yield loop.response.SerializeToString()


if __name__ == "__main__":
    calls = {
        "ListProfiles": grpc.unary_unary_rpc_method_handler(list_profiles),
        "Run": grpc.unary_stream_rpc_method_handler(run),
    }
    service = grpc.method_handlers_generic_handler("tickwise.v1.OrderService", calls)
    server = grpc.server(ThreadPoolExecutor(4), [service])
    server.add_insecure_port(sys.argv[1])
    server.start()
    server.wait_for_termination()
