"""Stdio as the text file that the MCP SDK expects, without its thread hop for each read and write."""

from collections.abc import AsyncIterator
from contextlib import suppress

import anyio
from anyio.abc import ByteStream


class Lines:
    def __init__(self, stream: ByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[str]:
        unfinished = bytearray()
        async for data in self._stream:
            *ends, rest = data.split(b"\n")
            for end in ends:
                yield (unfinished + end).decode("utf-8", "replace")
                unfinished.clear()
            unfinished += rest

    async def write(self, text: str) -> None:
        with suppress(anyio.BrokenResourceError):  # The client left; stdin's end stops the server.
            await self._stream.send(text.encode("utf-8", "replace"))

    async def flush(self) -> None:
        """Nothing is buffered."""
