"""Python arguments as request messages."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from tickwise._calls import reject_unknown
from tickwise._errors import InvalidArgumentError
from tickwise._packing import SCRIPT_ENDINGS, pack
from tickwise.v1 import order_service_pb2 as orders
from tickwise.v1.loop_service_pb2 import CreateLoopRequest
from tickwise.v1.program_pb2 import Program, Script

Subject: TypeAlias = str | os.PathLike[str] | Script | Program
"""JavaScript source text, the path of a script, a script of several, or a program."""

Clock: TypeAlias = Literal["virtual", "wall"]


class RunOptions(TypedDict, total=False):
    """As in RunRequest of order_service.proto."""

    profile: str
    seed: int
    witness: str
    include_events: bool
    max_callbacks: int
    max_output_bytes: int
    time_limit_ms: float


class SearchOptions(TypedDict, total=False):
    """As in SearchLimits of order_service.proto."""

    profile: str
    max_stall_ms: int
    max_orders: int
    max_paths: int
    max_callbacks: int
    time_limit_ms: float
    ignore_clock_values: bool


def read_script(
    entry: str | os.PathLike[str],
    files: Iterable[str | os.PathLike[str]] = (),
    *,
    argv: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    io_latency_ms: float = 0,
) -> Script:
    """Reads `entry`, its modules and packages, and any other `files`. The server sees no more.

    Finding the modules takes the `tickwise` command. Without it, list them in `files`.
    """
    if Path(entry).suffix.lower() in (".json", ".yaml", ".yml", ".txtpb", ".textproto"):
        raise InvalidArgumentError(
            f"{os.fspath(entry)} is a program: give its Path, and have tickwise on PATH to read it"
        )
    script = Script(
        entry=os.path.abspath(entry),
        files={os.path.abspath(path): Path(path).read_bytes() for path in [entry, *files]},
        argv=argv,
        env=env,
        io_latency_ms=io_latency_ms,
    )
    found = pack(entry) if script.entry.endswith(SCRIPT_ENDINGS) else None
    if isinstance(found, Script):
        script.MergeFrom(found)
    return script


def _subject_field(subject: Subject) -> dict[str, Any]:
    if isinstance(subject, Program):
        return {"program": subject}
    if isinstance(subject, Script):
        return {"script": subject}
    if isinstance(subject, str):
        return {"script": Script(source=subject)}
    # The command line reads it, so that a file means the same there and here.
    packed = None if os.fspath(subject).endswith(SCRIPT_ENDINGS) else pack(subject)
    return _subject_field(read_script(subject) if packed is None else packed)


def search_settings(options: SearchOptions) -> dict[str, Any]:
    reject_unknown(options, SearchOptions)
    limits = dict(options)
    return {"profile": limits.pop("profile", ""), "limits": limits}


def _search_fields(subject: Subject, options: SearchOptions) -> dict[str, Any]:
    return search_settings(options) | _subject_field(subject)


def run(subject: Subject, options: RunOptions) -> orders.RunRequest:
    reject_unknown(options, RunOptions)
    if "seed" in options and "witness" in options:
        raise InvalidArgumentError("give a seed or a witness, not both")
    return orders.RunRequest(**_subject_field(subject), **options)


def explore(subject: Subject, options: SearchOptions) -> orders.ExploreRequest:
    return orders.ExploreRequest(**_search_fields(subject, options))


def prove(
    subject: Subject, mocha_timeout_ms: int | None, options: SearchOptions
) -> orders.ProveRequest:
    return orders.ProveRequest(
        mocha_timeout_ms=mocha_timeout_ms, **_search_fields(subject, options)
    )


def checks(
    subject: Subject, observed: str | Sequence[str], exit_code: int | None, options: SearchOptions
) -> list[orders.CheckRequest]:
    """One for each way to read `observed`: its CRs may be the script's own, or an editor's."""
    readings = [observed]
    if isinstance(observed, str):
        plain = observed.removeprefix("\ufeff").replace("\r\n", "\n")
        texts = dict.fromkeys([plain.replace("\r", "\n"), plain, observed])
        readings = [split_lines(text) for text in texts]
    fields = _search_fields(subject, options)
    return [
        orders.CheckRequest(observed=orders.Observation(lines=lines, exit_code=exit_code), **fields)
        for lines in readings
    ]


def create_loop(
    profile: str, clock: Clock, seed: int | None, witness: str | None
) -> CreateLoopRequest:
    if seed is not None and witness is not None:
        raise InvalidArgumentError("give a seed or a witness, not both")
    return CreateLoopRequest(
        profile=profile, clock=f"CLOCK_{clock.upper()}", seed=seed, witness=witness
    )


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, only at line feeds."""
    return text.removesuffix("\n").split("\n") if text else []
