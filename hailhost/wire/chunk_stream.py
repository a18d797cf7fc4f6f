"""The receiving half that both streams on Windows share."""

from abc import abstractmethod

import anyio
import anyio.lowlevel
from anyio.abc import ByteStream

CHUNK = 65536


class ChunkStream(ByteStream):
    """A read there cannot be taken back, so it outlives a cancelled caller and serves the next one."""

    _unread = b""
    _closed = False

    @abstractmethod
    async def _next_chunk(self) -> bytes:
        """Awaits the read that is under way, or starts one. Empty at the end."""

    async def receive(self, max_bytes: int = CHUNK) -> bytes:
        await anyio.lowlevel.checkpoint()
        self._require_open()
        self._unread = self._unread or await self._next_chunk()
        if not self._unread:
            raise anyio.EndOfStream
        data, self._unread = self._unread[:max_bytes], self._unread[max_bytes:]
        return data

    def _require_open(self) -> None:
        if self._closed:
            raise anyio.ClosedResourceError
