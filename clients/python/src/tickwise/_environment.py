"""What a connection takes from the environment."""

import os
import re
from typing import Any

from tickwise._errors import InvalidArgumentError

_FILES = {
    "ca_file": "TICKWISE_TLS_CA",
    "certificate_file": "TICKWISE_CLIENT_CERT",
    "key_file": "TICKWISE_CLIENT_KEY",
}
_YES = ("1", "true", "t", "yes", "y")
_NO = ("", "0", "false", "f", "no", "n")
_LOOPBACK = re.compile(r"(dns:|ipv[46]:)?(///)?(localhost|127\.[\d.]+|\[::1\])(:\d+)?", re.I)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def address_in_environment() -> str | None:
    return _variable("TICKWISE_SERVER") or None


def options_in_environment(given: set[str]) -> dict[str, Any]:
    """The token and TLS, each only if no option in `given` speaks of it."""
    options: dict[str, Any] = {} if "token" in given else {"token": _variable("TICKWISE_TOKEN")}
    if given & {"tls", *_FILES}:
        return options
    tls = _variable("TICKWISE_TLS")
    if tls.lower() not in _YES + _NO:
        raise InvalidArgumentError(f"TICKWISE_TLS takes 1 or 0, not {tls!r}")
    files = {option: _variable(name) for option, name in _FILES.items()}
    return options | files | {"tls": tls.lower() in _YES}


def is_loopback(address: str) -> bool:
    """gRPC would send even these addresses to the proxy that http_proxy names."""
    return _LOOPBACK.fullmatch(address) is not None
