"""Both ends of a pipe prove that they know a secret, and neither sends it.

Pipe names are global, so another user could take over a dead host's name or knock at a live one.
Each proof covers both ends' nonces and its own role, so it can be neither replayed nor reflected.
"""

import hmac
import secrets
from typing import Literal

import anyio
from anyio.abc import ByteStream

_SIZE = 32
_PATIENCE_SECONDS = 5


async def shake_hands(stream: ByteStream, secret: bytes, role: Literal["host", "front"]) -> None:
    """Raises PermissionError, with the stream closed, unless the other end knows `secret`."""
    proven = False
    try:
        with anyio.move_on_after(_PATIENCE_SECONDS):
            mine = secrets.token_bytes(_SIZE)
            await stream.send(mine)
            theirs = await _receive_field(stream)
            await stream.send(hmac.digest(secret, role.encode() + mine + theirs, "sha256"))
            other_role = b"front" if role == "host" else b"host"
            expected = hmac.digest(secret, other_role + theirs + mine, "sha256")
            proven = hmac.compare_digest(await _receive_field(stream), expected)
    except (anyio.EndOfStream, anyio.BrokenResourceError):
        pass
    finally:
        if not proven:
            await anyio.aclose_forcefully(stream)
    if not proven:
        raise PermissionError("the other end of the pipe did not prove that it knows the secret")


async def _receive_field(stream: ByteStream) -> bytes:
    field = b""
    while len(field) < _SIZE:
        field += await stream.receive(_SIZE - len(field))
    return field
