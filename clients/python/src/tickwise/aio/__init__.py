"""The same client for asyncio: `async with tickwise.aio.connect() as client`."""

from tickwise.aio._client import Client, connect
from tickwise.aio._loop import Loop

__all__ = ["Client", "Loop", "connect"]
