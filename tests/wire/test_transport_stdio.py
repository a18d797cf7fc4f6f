"""Stdio as a stream, in a process of its own. Runs under Wine too."""

import random
import subprocess
import sys

import pytest

ECHO = """
import os, anyio
from hailhost.wire.stdio import claim_stdio

async def main():
    stream = claim_stdio()
    print("stray print", flush=True)
    os.write(1, b"stray write")
    async for data in stream:
        await stream.send(data)

anyio.run(main)
"""

GIVES_UP_TWICE = """
import anyio
from hailhost.wire.stdio import claim_stdio

async def give_up(stream):
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stream.receive)
        await anyio.wait_all_tasks_blocked()
        tasks.cancel_scope.cancel()

async def main():
    stream = claim_stdio()
    await give_up(stream)
    await stream.send(b"?")
    await stream.send(await stream.receive())
    await give_up(stream)

anyio.run(main)
"""

AWKWARD = b"\r\n\n\x1a\x00" + random.Random(0).randbytes(1_000_000)


def test_every_byte_passes_unchanged_and_strays_go_to_stderr():
    ran = subprocess.run([sys.executable, "-c", ECHO], input=AWKWARD, capture_output=True, check=True)
    assert ran.stdout == AWKWARD
    assert ran.stderr.split() == b"stray print stray write".split()


@pytest.mark.parametrize("content", [AWKWARD, None], ids=["file", "null device"])
def test_streams_that_cannot_be_polled(tmp_path, content):
    (tmp_path / "in").write_bytes(content or b"")
    with (tmp_path / "in").open("rb") as source, (tmp_path / "out").open("wb") as sink:
        stdin = source if content else subprocess.DEVNULL
        subprocess.run([sys.executable, "-c", ECHO], stdin=stdin, stdout=sink, check=True)
    assert (tmp_path / "out").read_bytes() == (content or b"")


def test_a_cancelled_read_loses_nothing_and_does_not_keep_the_process_alive():
    command = [sys.executable, "-c", GIVES_UP_TWICE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        assert child.stdout.read(1) == b"?"
        child.stdin.write(b"!")
        assert child.stdout.read(1) == b"!"
        assert child.wait(30) == 0
