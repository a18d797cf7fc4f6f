"""Standard input and output as one binary, cancellable stream."""

import atexit
import contextlib
import os
import sys

import anyio
import anyio.lowlevel
from anyio.abc import ByteStream


def claim_stdio() -> ByteStream:
    """Takes stdin and stdout for a protocol. From here on, whatever is printed goes to stderr."""
    sys.stdout.flush()
    source, sink = os.dup(0), os.dup(1)
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
        try:
            os.dup2(2, 1)
        except OSError:
            os.dup2(nothing.fileno(), 1)
    if sys.platform == "win32":
        from hailhost.wire.threaded_stream import ThreadedStream

        return ThreadedStream(source, sink)
    return _DescriptorStream(source, sink)


class _DescriptorStream(ByteStream):
    """Polls only a source that has once had nothing to give, so files, which cannot be polled, work as well."""

    def __init__(self, source: int, sink: int) -> None:
        self._source = source
        self._sink = sink
        self._was_blocking = {descriptor: os.get_blocking(descriptor) for descriptor in (source, sink)}
        self._can_poll = False
        self._sending = anyio.ResourceGuard("writing to")
        for descriptor in self._was_blocking:
            os.set_blocking(descriptor, False)
        # The mode belongs to the open file, which a terminal shares with the shell.
        atexit.register(self._restore_modes)

    async def receive(self, max_bytes: int = 65536) -> bytes:
        while True:
            self._require_open(self._source)
            await (anyio.wait_readable(self._source) if self._can_poll else anyio.lowlevel.checkpoint())
            self._require_open(self._source)
            try:
                data = os.read(self._source, max_bytes)
            except BlockingIOError:
                self._can_poll = True
            except OSError as error:
                raise anyio.BrokenResourceError from error
            else:
                if not data:
                    raise anyio.EndOfStream
                return data

    async def send(self, item: bytes) -> None:
        await anyio.lowlevel.checkpoint_if_cancelled()
        rest = memoryview(item)
        with self._sending:
            while rest:
                self._require_open(self._sink)
                try:
                    rest = rest[os.write(self._sink, rest) :]
                except BlockingIOError:
                    await anyio.wait_writable(self._sink)
                except OSError as error:
                    raise anyio.BrokenResourceError from error

    async def send_eof(self) -> None:
        self._close(self._sink)

    async def aclose(self) -> None:
        self._close(self._sink)
        self._close(self._source)

    def _require_open(self, descriptor: int) -> None:
        if descriptor not in self._was_blocking:
            raise anyio.ClosedResourceError

    def _close(self, descriptor: int) -> None:
        if descriptor in self._was_blocking:
            anyio.notify_closing(descriptor)
            os.set_blocking(descriptor, self._was_blocking.pop(descriptor))
            os.close(descriptor)

    def _restore_modes(self) -> None:
        for descriptor, blocking in self._was_blocking.items():
            with contextlib.suppress(OSError):
                os.set_blocking(descriptor, blocking)
