"""What calls return, made from the server's messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, cast

from tickwise._callbacks import label_of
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
        orders = [order for each in responses for order in each.orders]
        return cls(orders=orders, **_ending_of(responses[-1].result))


@dataclass(frozen=True)
class LoopOrder:
    """One outcome of a scenario. The fields are those of `Order`."""

    lines: list[str]
    exit_code: int
    stall_ms: int
    stall_is_least: bool
    witness: str
    """For `create_loop` and `run_loop`."""
    reason: str
    error: str | None
    """The exception that fails it, such as "KeyError: 'a'"."""
    traceback: str


@dataclass(frozen=True)
class LoopExploration:
    """As `Exploration`, for a scenario."""

    orders: list[LoopOrder]
    complete: bool
    complete_below_ms: int
    causes: list[str]
    assumptions: list[str]
    warnings: list[str]

    @property
    def failures(self) -> list[LoopOrder]:
        """The orders in which the scenario raises."""
        return [order for order in self.orders if order.error is not None]

    @classmethod
    def _read(
        cls, found: Sequence[loop_service_pb2.ScenarioOrder], result: order_service_pb2.Exploration
    ) -> Self:
        orders = [
            LoopOrder(
                lines=list(each.order.lines),
                exit_code=each.order.exit_code,
                stall_ms=each.order.stall_ms,
                stall_is_least=each.order.stall_is_least,
                witness=each.order.witness,
                reason=each.order.reason,
                error=each.error if each.HasField("error") else None,
                traceback=each.traceback,
            )
            for each in found
        ]
        return cls(orders=orders, **_ending_of(result))


def _ending_of(result: order_service_pb2.Exploration) -> dict[str, Any]:
    return {
        "complete": result.complete,
        "complete_below_ms": result.complete_below_ms,
        "causes": list(result.causes),
        "assumptions": list(result.assumptions),
        "warnings": list(result.warnings),
    }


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


@dataclass(frozen=True)
class PendingCallback:
    """A callback that has yet to run, as in loop_service.proto."""

    label: str
    """The function's name."""
    kind: str
    """Such as "timeout", "immediate" or "io"."""
    due_ms: float | None
    unrefed: bool
    awaits_completion: bool

    @classmethod
    def _read(cls, response: loop_service_pb2.GetLoopResponse) -> list[Self]:
        return [
            cls(
                label=label_of(each.label),
                kind=event_pb2.CallbackKind.Name(each.kind).removeprefix("CALLBACK_KIND_").lower(),
                due_ms=each.due_ms if each.HasField("due_ms") else None,
                unrefed=each.unrefed,
                awaits_completion=each.awaits_completion,
            )
            for each in response.pending
        ]
