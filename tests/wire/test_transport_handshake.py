"""The named pipe's handshake, on streams in memory."""

import anyio
import pytest
from anyio.streams.stapled import StapledObjectStream

from hailhost.wire.handshake import shake_hands


class End(StapledObjectStream):
    async def send(self, item):
        for byte in item:
            await super().send(bytes([byte]))

    async def receive(self, max_bytes):
        return await super().receive()


async def trusting(first, second):
    up, down = anyio.create_memory_object_stream(99), anyio.create_memory_object_stream(99)
    verdicts = []

    async def shake(end, secret, role):
        try:
            await shake_hands(end, secret, role)
        except PermissionError:
            verdicts.append(False)
        else:
            verdicts.append(True)

    async with End(up[0], down[1]) as one, End(down[0], up[1]) as other, anyio.create_task_group() as tasks:
        tasks.start_soon(shake, one, *first)
        tasks.start_soon(shake, other, *second)
    return verdicts


async def test_both_ends_trust_only_the_same_secret_in_the_other_role():
    assert await trusting((b"secret", "host"), (b"secret", "front")) == [True, True]
    assert await trusting((b"secret", "host"), (b"guess", "front")) == [False, False]
    assert await trusting((b"secret", "host"), (b"secret", "host")) == [False, False]


async def test_an_echo_proves_nothing():
    with pytest.raises(PermissionError):
        await shake_hands(End(*anyio.create_memory_object_stream(99)), b"secret", "host")
