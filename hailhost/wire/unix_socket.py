"""The transport on Linux and macOS: a socket that only its owner can reach, since its folder is 0700."""

import os
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import anyio
from anyio.abc import ByteStream

# sun_path holds 104 bytes on macOS and 108 on Linux.
_LONGEST_ADDRESS = 100


@asynccontextmanager
async def serve(stem: Path) -> AsyncIterator[Callable[[], Awaitable[ByteStream]]]:
    """Gives the function that accepts a client. The caller holds the lock, so what lies here is stale."""
    path = stem.with_suffix(".sock")
    path.unlink(missing_ok=True)
    with _short_address(path) as address:
        listener = await anyio.create_unix_listener(address, mode=0o600)
    try:
        async with listener:
            yield listener.accept
    finally:
        path.unlink(missing_ok=True)


async def dial(stem: Path) -> ByteStream:
    with _short_address(stem.with_suffix(".sock")) as address:
        return await anyio.connect_unix(address)


@contextmanager
def _short_address(path: Path) -> Iterator[Path]:
    """Reaches a deep folder through a short-lived link, so that the socket itself stays in the home."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        yield path
        return
    # TMPDIR may be as long as the home.
    with tempfile.TemporaryDirectory(prefix="hail", dir="/tmp") as folder:
        link = Path(folder, "run")
        link.symlink_to(path.parent)
        yield link / path.name
