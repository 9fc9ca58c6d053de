"""Run Python callbacks in Node's order, and list every order that a script can print.

Start with `connect`, or with `tickwise.aio.connect` under asyncio.
"""

from tickwise._client import Client, connect
from tickwise._errors import (
    DeadlineExceededError,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    ResourceExhaustedError,
    TickwiseError,
    UnauthenticatedError,
    UnavailableError,
)
from tickwise._handles import Immediate, Io, Timer
from tickwise._loop import Loop
from tickwise._promises import Promise
from tickwise._proofs import Proof, TestProof
from tickwise._requests import read_script
from tickwise._results import (
    Advance,
    Exploration,
    Judgement,
    LoopExploration,
    LoopOrder,
    PendingCallback,
    Run,
    UnfinishedError,
)
from tickwise.v1.event_pb2 import Event
from tickwise.v1.order_service_pb2 import Order
from tickwise.v1.program_pb2 import Operation, Program, Script

__all__ = [
    "Advance",
    "Client",
    "DeadlineExceededError",
    "Event",
    "Exploration",
    "FailedPreconditionError",
    "Immediate",
    "InvalidArgumentError",
    "Io",
    "Judgement",
    "Loop",
    "LoopExploration",
    "LoopOrder",
    "NotFoundError",
    "Operation",
    "Order",
    "PendingCallback",
    "Program",
    "Promise",
    "Proof",
    "ResourceExhaustedError",
    "Run",
    "Script",
    "TestProof",
    "TickwiseError",
    "Timer",
    "UnauthenticatedError",
    "UnavailableError",
    "UnfinishedError",
    "connect",
    "read_script",
]
