"""The tables' programs as Python functions, which the server calls back through Attach."""

import asyncio
import json
import os
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict

import tickwise
import tickwise.aio
from tickwise.v1.program_pb2 import IoKind

CASES = json.loads(Path(os.environ["TICKWISE_TEST_FOLDER"], "cases.json").read_text())


class ThrownError(Exception):
    pass


class Player:
    """Carries out a program with the library's calls, and keeps what it prints."""

    def __init__(self, loop, program):
        self.loop = loop
        self.callbacks = {each.label: each.operations for each in program.callbacks}
        self.runs = Counter()
        self.handles = {}
        self.lines = []
        try:
            self.play(program.main, 1)
        except ThrownError as error:
            # The main script is not a callback, so the loop must be told.
            loop.schedule(tickwise.Operation(throw=str(error)))

    def play(self, operations, run):
        for operation in operations:
            last_run = operation.last_run if operation.HasField("last_run") else run
            if not operation.first_run <= run <= last_run:
                continue
            action = operation.WhichOneof("action")
            for _ in range(operation.repeat if operation.HasField("repeat") else 1):
                self.perform(action, getattr(operation, action))
                if action == "exit":
                    return

    def call(self, target, *_error):
        if target.HasField("log"):
            self.lines.append(target.log)
        elif target.HasField("callback"):
            self.runs[target.callback] += 1
            self.play(self.callbacks[target.callback], self.runs[target.callback])

    def perform(self, action, argument):
        callback = partial(self.call, argument)
        match action:
            case "log":
                self.lines += argument.split("\n")
            case "throw":
                raise ThrownError(argument)
            case "busy_ms":
                self.loop.busy(argument)
            case "exit":
                self.loop.exit(argument)
            case "cancel" | "ref" | "unref" | "refresh":
                getattr(self.handles.get(argument), action, lambda: None)()
            case "set_timeout" | "set_interval":
                timer = getattr(self.loop, action)(callback, argument.delay_ms)
                self.handles[argument.handle] = timer
            case "start_io":
                kind = IoKind.Name(argument.kind or 1).removeprefix("IO_KIND_").lower()
                self.handles[argument.handle] = self.loop.start_io(
                    callback, kind=kind, latency_ms=argument.latency_ms, jobs=argument.jobs or None
                )
            case _:
                self.handles[argument.handle] = getattr(self.loop, action)(callback)


def program_of(case):
    return ParseDict(case["program"], tickwise.Program())


def verify(case, client, lines, exit_code):
    run = client.run(program_of(case), profile=case["profile"])
    assert (lines, exit_code) == (run.lines, run.exit_code), case["name"]
    assert case["partial"] or {"lines": lines, "exit_code": exit_code} in case["orders"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_blocking(client, case):
    with client.create_loop(profile=case["profile"]) as loop:
        player = Player(loop, program_of(case))
        with suppress(ThrownError):
            loop.run()
        verify(case, client, player.lines, loop.describe().result.exit_code)


def test_asyncio(client):
    async def main():
        async with tickwise.aio.connect() as aio_client:
            for case in CASES:
                async with await aio_client.create_loop(profile=case["profile"]) as loop:
                    player = Player(loop, program_of(case))
                    with suppress(ThrownError):
                        await loop.run()
                    verify(case, client, player.lines, (await loop.describe()).result.exit_code)

    asyncio.run(main())
