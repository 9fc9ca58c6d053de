"""What calls return, made from the server's messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self, cast

from tickwise._errors import TickwiseError
from tickwise._requests import split_lines
from tickwise.v1 import event_pb2, loop_service_pb2, order_service_pb2

PROCESS_ENDS = (
    event_pb2.END_REASON_FINISHED,
    event_pb2.END_REASON_EXITED,
    event_pb2.END_REASON_FATAL_ERROR,
)

Verdict = Literal["possible", "impossible", "unknown"]


class UnfinishedError(TickwiseError):
    """A run or a loop was stopped where a real process would have gone on."""

    def __init__(self, message: str, partial: "Run | Advance") -> None:
        super().__init__(message)
        self.partial = partial


@dataclass(frozen=True)
class Run:
    stdout: str
    stderr: str
    exit_code: int
    events: list[event_pb2.Event]
    """Empty without `include_events`."""
    warnings: list[str]
    """Where the result may differ from the real runtime's."""

    @property
    def lines(self) -> list[str]:
        return split_lines(self.stdout)

    @classmethod
    def _gather(cls, responses: Sequence[order_service_pb2.RunResponse]) -> Self:
        def text(stream: order_service_pb2.OutputStream) -> str:
            pieces = [o for each in responses for o in each.output if o.stream == stream]
            # A script can write one character in two pieces.
            return b"".join(o.raw or o.text.encode() for o in pieces).decode(errors="replace")

        result = responses[-1].result
        run = cls(
            stdout=text(order_service_pb2.OUTPUT_STREAM_STDOUT),
            stderr=text(order_service_pb2.OUTPUT_STREAM_STDERR),
            exit_code=result.exit_code,
            events=[event for each in responses for event in each.events],
            warnings=list(result.warnings),
        )
        if result.reason not in PROCESS_ENDS:
            raise UnfinishedError(result.message, run)
        return run


@dataclass(frozen=True)
class Exploration:
    orders: list[order_service_pb2.Order]
    """Least stall first."""
    complete: bool
    """Every order is listed, up to `max_stall_ms` if that was given."""
    complete_below_ms: int
    causes: list[str]
    """Why the search is incomplete."""
    assumptions: list[str]
    warnings: list[str]

    @classmethod
    def _gather(cls, responses: Sequence[order_service_pb2.ExploreResponse]) -> Self:
        result = responses[-1].result
        return cls(
            orders=[order for each in responses for order in each.orders],
            complete=result.complete,
            complete_below_ms=result.complete_below_ms,
            causes=list(result.causes),
            assumptions=list(result.assumptions),
            warnings=list(result.warnings),
        )


def only_order(exploration: Exploration, exit_code: int) -> list[str]:
    """The lines of the one order. The exit code is checked since a crash has one order too."""
    __tracebackhide__ = True
    found = exploration.orders
    if len(found) > 1:
        problem = f"{'' if exploration.complete else 'at least '}{len(found)} orders are possible"
    elif not exploration.complete:
        problem = f"other orders cannot be ruled out: {'; '.join(exploration.causes)}"
    elif found[0].exit_code != exit_code:
        problem = f"the only order ends with exit code {found[0].exit_code}, not {exit_code}"
    else:
        return list(found[0].lines)
    report = [problem]
    for number, order in enumerate(found, 1):
        report += ["", f"{number}. {order.reason} (witness {order.witness})"]
        report += [f"     {line}" for line in order.lines]
        report += [f"     (exit code {order.exit_code})"] if order.exit_code else []
    raise AssertionError("\n".join(report))


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    order: order_service_pb2.Order | None
    """If possible: its stall and witness."""
    matched_lines: int
    """Otherwise: how many of the observed lines some run prints."""
    possible_next_lines: list[str]
    warnings: list[str]

    @classmethod
    def _best(cls, responses: Sequence[order_service_pb2.CheckResponse]) -> Self:
        """Of several readings of one output, which is impossible only if they all are."""
        ranks = {order_service_pb2.VERDICT_POSSIBLE: 0, order_service_pb2.VERDICT_UNKNOWN: 1}
        response = min(responses, key=lambda each: ranks.get(each.verdict, 2))
        verdict = order_service_pb2.Verdict.Name(response.verdict).removeprefix("VERDICT_").lower()
        return cls(
            verdict=cast(Verdict, verdict),
            reason=response.reason,
            order=response.order if response.HasField("order") else None,
            matched_lines=response.matched_lines,
            possible_next_lines=list(response.possible_next_lines),
            warnings=list(response.warnings),
        )


@dataclass(frozen=True)
class Advance:
    """What a loop did in one `advance`, `run` or `resume`."""

    reason: str
    """Why it stopped: "idle", "goal_reached", "waiting_for_io" or "ended"."""
    time_ms: float
    exit_code: int | None
    """None until the loop has ended."""
    events: list[event_pb2.Event]

    @property
    def lines(self) -> list[str]:
        """What `log` printed."""
        return [line for event in self.events for line in event.lines]

    @classmethod
    def _read(cls, stop: loop_service_pb2.Stop, seen: list[event_pb2.Event]) -> Self:
        return cls(
            reason=loop_service_pb2.StopReason.Name(stop.reason)
            .removeprefix("STOP_REASON_")
            .lower(),
            time_ms=stop.loop.time_ms,
            exit_code=stop.loop.result.exit_code if stop.loop.HasField("result") else None,
            events=seen,
        )
