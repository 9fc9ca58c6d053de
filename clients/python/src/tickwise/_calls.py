"""What the blocking and the asyncio transport share: credentials, deadlines, ids and routing."""

import json
import os
import re
import uuid
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

import grpc

from tickwise._environment import is_loopback, options_in_environment
from tickwise._errors import DeadlineExceededError, InvalidArgumentError, TickwiseError

# Request ids make every call safe to repeat.
_RETRIES = {
    "name": [{"service": "tickwise.v1.LoopService"}, {"service": "tickwise.v1.OrderService"}],
    "retryPolicy": {
        "maxAttempts": 3,
        "initialBackoff": "0.05s",
        "maxBackoff": "1s",
        "backoffMultiplier": 2,
        "retryableStatusCodes": ["UNAVAILABLE"],
    },
}
_CHANNEL_OPTIONS = [
    ("grpc.service_config", json.dumps({"methodConfig": [_RETRIES]})),
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_ENDLESS_METHODS = ("Attach", "ExploreLoop", "WatchEvents")
_MAX_REOPENINGS = 7


class ConnectOptions(TypedDict, total=False):
    timeout: float
    """Seconds for each call, on top of a request's own time limit. 60 by default."""
    token: str
    """A bearer token."""
    tls: bool
    """Any of the three files implies it. Without `ca_file`, the system's roots are trusted."""
    ca_file: str | os.PathLike[str]
    certificate_file: str | os.PathLike[str]
    key_file: str | os.PathLike[str]


class Call(NamedTuple):
    path: str
    options: dict[str, Any]


def channel_options(address: str) -> list[tuple[str, Any]]:
    return [*_CHANNEL_OPTIONS, ("grpc.enable_http_proxy", int(not is_loopback(address)))]


def reject_unknown(options: object, known: type) -> None:
    """`**options` would otherwise swallow a misspelt keyword."""
    assert isinstance(options, dict)
    for name in options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")


class Reopening:
    """Paces the attempts to open a broken stream again, for about 6 s in all."""

    def __init__(self) -> None:
        self._failures_in_a_row = 0

    def note_progress(self) -> None:
        self._failures_in_a_row = 0

    def pause_after(self, error: TickwiseError) -> float:
        """The seconds to wait. Raises `error` if another stream would not help."""
        # A proxy that resets a stream makes it INTERNAL.
        broke = error.code in ("UNAVAILABLE", "INTERNAL")
        if not broke or self._failures_in_a_row >= _MAX_REOPENINGS:
            raise error
        self._failures_in_a_row += 1
        return 0.025 * (1 << self._failures_in_a_row)


def real_work_is_late(timeout: float) -> DeadlineExceededError:
    return DeadlineExceededError(
        f"the future of when_done has not ended in {timeout:g} s; it must not depend on the loop, "
        "which waits for it"
    )


class Settings:
    def __init__(self, options: ConnectOptions, *, is_private: bool) -> None:
        reject_unknown(options, ConnectOptions)
        if not is_private:
            given = {name for name, value in options.items() if value is not None}
            options = cast(ConnectOptions, {**options, **options_in_environment(given)})
        self.timeout = options.get("timeout", 60.0)
        self._token = options.get("token", "").strip()
        if not re.fullmatch(r"[!-~]*", self._token):
            raise InvalidArgumentError(
                "a token must be printable ASCII without spaces; give it without the name that it "
                "has in a server's token file"
            )
        files = [options.get("ca_file"), options.get("key_file"), options.get("certificate_file")]
        ca, key, certificate = (Path(file).read_bytes() if file else None for file in files)
        if (key is None) != (certificate is None):
            raise InvalidArgumentError("certificate_file and key_file must be given together")
        secure = options.get("tls") or any(files)
        self.credentials = grpc.ssl_channel_credentials(ca, key, certificate) if secure else None

    def prepare(self, request: Any) -> Call:
        """Gives the request an id. Each request type belongs to one method, which it names."""
        method = request.DESCRIPTOR.name.removesuffix("Request")
        (service,) = request.DESCRIPTOR.file.services_by_name.values()
        if getattr(request, "request_id", None) == "" and method != "Attach":
            request.request_id = uuid.uuid4().hex

        metadata = [("authorization", f"Bearer {self._token}")] if self._token else []
        source = request.request_id if method == "CreateLoop" else getattr(request, "loop_id", "")
        if key := re.match(r"[\w-]{1,64}", source, re.ASCII):
            metadata.append(("tickwise-routing-key", key[0]))

        time_limit_ms = getattr(getattr(request, "limits", request), "time_limit_ms", 0)
        timeout = None if method in _ENDLESS_METHODS else self.timeout + time_limit_ms / 1000
        return Call(f"/{service.full_name}/{method}", {"metadata": metadata, "timeout": timeout})
