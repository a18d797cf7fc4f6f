"""A stream over descriptors that cannot be polled, which is what stdio is on Windows."""

import asyncio
import os
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

import anyio
import anyio.lowlevel

from hailhost.wire.chunk_stream import CHUNK, ChunkStream


class _Worker:
    """Runs blocking calls in order, on a thread that never keeps the process alive."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], bytes], Future[bytes]]] = queue.SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], bytes]) -> Future[bytes]:
        outcome: Future[bytes] = Future()
        # A running future ignores cancellation, so a caller that gives up loses no bytes.
        outcome.set_running_or_notify_cancel()
        self._jobs.put((job, outcome))
        return outcome

    def _work(self) -> None:
        while True:
            job, outcome = self._jobs.get()
            try:
                outcome.set_result(job())
            except OSError as error:
                outcome.set_exception(error)


class ThreadedStream(ChunkStream):
    def __init__(self, source: int, sink: int) -> None:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.setmode(source, os.O_BINARY)
            msvcrt.setmode(sink, os.O_BINARY)
        self._source = source
        self._sink = sink
        self._reader = _Worker()
        self._writer = _Worker()
        self._reading: Future[bytes] | None = None
        self._can_send = True

    async def _next_chunk(self) -> bytes:
        self._reading = self._reading or self._reader.submit(partial(os.read, self._source, CHUNK))
        chunk = await _outcome_of(self._reading)
        self._reading = None
        return chunk

    async def send(self, item: bytes) -> None:
        await anyio.lowlevel.checkpoint_if_cancelled()
        if not self._can_send:
            raise anyio.ClosedResourceError
        await _outcome_of(self._writer.submit(partial(self._write, item)))

    async def send_eof(self) -> None:
        if self._can_send:
            self._can_send = False
            self._writer.submit(self._close_sink)

    async def aclose(self) -> None:
        # The source stays open: on Windows, closing it would wait for the read that is under way.
        self._closed = True
        await self.send_eof()

    def _write(self, data: bytes) -> bytes:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(self._sink, rest) :]
        return b""

    def _close_sink(self) -> bytes:
        os.close(self._sink)
        return b""


async def _outcome_of(job: Future[bytes]) -> bytes:
    try:
        return await asyncio.wrap_future(job)
    except OSError as error:
        raise anyio.BrokenResourceError from error
