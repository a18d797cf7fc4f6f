"""Frames over a byte stream."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from anyio.abc import ByteStream

from hailhost.wire.framing import FrameReader, socket_frame, socket_reader
from hailhost.wire.messages import Message, decode, encode

_BROKEN = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)
_FAREWELL_SECONDS = 1


class FrameStream:
    """Writing never waits, so it works in a cancelled task and no frame is ever cut in half."""

    def __init__(self, stream: ByteStream, reader: FrameReader) -> None:
        self._stream = stream
        self._reader = reader
        self._unsent: list[bytes] = []
        self._wake = anyio.Event()
        self._closing = False

    def write(self, frame: bytes) -> None:
        if not self._closing:
            self._unsent.append(frame)
            self._wake.set()

    async def read(self) -> bytes | None:
        """The next frame, or None once the other side has left."""
        while (frame := self._reader.next_frame()) is None:
            try:
                self._reader.feed(await self._stream.receive(1 << 18))
            except (anyio.EndOfStream, *_BROKEN):
                self._reader.end()
                return None
        return frame

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Sends in the background. Leaving, even when cancelled, sends what is left and closes."""
        sending = anyio.CancelScope(shield=True)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._send_all, sending)
            try:
                yield
            finally:
                self._closing = True
                self._wake.set()
                sending.deadline = anyio.current_time() + _FAREWELL_SECONDS

    async def _send_all(self, scope: anyio.CancelScope) -> None:
        with scope, suppress(*_BROKEN):
            while self._unsent or not self._closing:
                if self._unsent:
                    data, self._unsent = b"".join(self._unsent), []
                    await self._stream.send(data)
                else:
                    self._wake = anyio.Event()
                    await self._wake.wait()
        self._closing = True
        await anyio.aclose_forcefully(self._stream)


class Channel(FrameStream):
    """The link between a front and a host."""

    def __init__(self, stream: ByteStream) -> None:
        super().__init__(stream, socket_reader())

    def send(self, message: Message) -> None:
        self.write(socket_frame(encode(message)))

    async def receive(self) -> Message | None:
        frame = await self.read()
        return None if frame is None else decode(frame)
