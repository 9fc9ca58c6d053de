"""The exceptions of this package."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import grpc


class TickwiseError(Exception):
    """Has the server's message, and in `code` the name of its gRPC status, if there was one."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class InvalidArgumentError(TickwiseError, ValueError):
    """The message names the field, or the line of a script that does not compile."""


class NotFoundError(TickwiseError):
    """The loop was deleted, has expired, or was on a server that restarted."""


class FailedPreconditionError(TickwiseError):
    """The loop is in the wrong state for the call."""


class ResourceExhaustedError(TickwiseError):
    """The message names the server's limit."""


class DeadlineExceededError(TickwiseError, TimeoutError):
    """The call took longer than the client's timeout."""


class UnavailableError(TickwiseError, ConnectionError):
    """The server cannot be reached or started."""


class UnauthenticatedError(TickwiseError):
    """The token is missing or wrong."""


_BY_CODE: dict[grpc.StatusCode, type[TickwiseError]] = {
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
    grpc.StatusCode.FAILED_PRECONDITION: FailedPreconditionError,
    grpc.StatusCode.INVALID_ARGUMENT: InvalidArgumentError,
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: ResourceExhaustedError,
    grpc.StatusCode.UNAUTHENTICATED: UnauthenticatedError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
}


def _likely_cause(message: str, uses_tls: bool) -> str:
    """Words to append to one of gRPC's own messages that hides its cause."""
    if "SERVER: Received message larger" in message:
        return "; the request is far over the server's --max-request-bytes"
    if uses_tls and re.search("failed to connect.*wrong.version.number", message, re.I):
        return "; the server does not seem to use TLS"
    hang_ups = "Socket closed|reset by peer|Broken pipe|End of TCP|SETTINGS frame"
    if not uses_tls and re.search(f"failed to connect.*({hang_ups})", message):
        return (
            "; it hung up at once, as a server with TLS does on plain text "
            "(give tls or ca_file, or set TICKWISE_TLS=1)"
        )
    return ""


@contextmanager
def translated(*, uses_tls: bool) -> Iterator[None]:
    """Turns gRPC's errors into ours."""
    try:
        yield
    except grpc.RpcError as error:
        code = error.code()
        message = error.details() or code.name
        message += _likely_cause(message, uses_tls)
        raise _BY_CODE.get(code, TickwiseError)(message, code.name) from None
