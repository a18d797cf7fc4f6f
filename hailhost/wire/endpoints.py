"""How a front finds and reaches the hosts of a home, one for each browser profile.

In the run folder, a host holds `host-ID.lock` for as long as it lives and describes itself in
`host-ID.json`. A description whose lock is free was left by a dead host, and means nothing.
"""

import json
import re
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import attrs
from anyio.abc import ByteStream

from hailhost.errors import NotConnected, SetupFailed
from hailhost.paths import Home, ensure_private, write_atomically
from hailhost.wire.locks import FileLock, is_held

if sys.platform == "win32":
    from hailhost.wire import named_pipe as transport
else:
    from hailhost.wire import unix_socket as transport

# A reloaded extension starts its new host before the old one has seen EOF.
_HANDOVER_SECONDS = 3
_PROFILE_ID = re.compile(r"[0-9A-Za-z_-]{1,40}")


@attrs.frozen
class Profile:
    id: str
    name: str
    launched: bool


class Listener:
    def __init__(self, record: Path, profile: Profile, accept: Callable[[], Awaitable[ByteStream]]) -> None:
        self._record = record
        self._profile = profile
        self._accept = accept

    async def accept(self) -> ByteStream:
        return await self._accept()

    def rename(self, name: str) -> None:
        self._profile = attrs.evolve(self._profile, name=name)
        write_atomically(self._record, json.dumps(attrs.asdict(self._profile)).encode())


@asynccontextmanager
async def listen(home: Home, profile: Profile) -> AsyncIterator[Listener]:
    if not _PROFILE_ID.fullmatch(profile.id):
        raise SetupFailed(f"{profile.id!r} is not a profile id. Remove the extension and load it again.")
    stem = _stem(home, profile)
    record = stem.with_suffix(".json")
    async with AsyncExitStack() as stack:
        try:
            ensure_private(home.run)
            lock = stack.enter_context(FileLock(stem.with_suffix(".lock")))
            if not await lock.acquire(_HANDOVER_SECONDS):
                raise SetupFailed(
                    f'Another host already serves the profile "{profile.name}". If this profile is a copy '
                    "of another, remove the extension from it and load it again."
                )
            _withdraw(record)
            listener = Listener(record, profile, await stack.enter_async_context(transport.serve(stem)))
            stack.callback(_withdraw, record)
            listener.rename(profile.name)
        except OSError as error:
            raise SetupFailed(
                f"The host cannot listen in {home.run}: {error.strerror or error}. "
                "Make that folder writable, or set HAILHOST_HOME and run `hailhost install` again."
            ) from error
        yield listener


def discover(home: Home) -> list[Profile]:
    """The profiles whose hosts are alive, by name."""
    profiles = []
    for record in home.run.glob("host-*.json"):
        # A host may leave while we look.
        with suppress(OSError, ValueError, KeyError, TypeError):
            if is_held(record.with_suffix(".lock")):
                fields = json.loads(record.read_bytes())
                profiles.append(Profile(fields["id"], fields["name"], fields["launched"]))
    return sorted(profiles, key=lambda profile: (profile.name, profile.id))


async def connect(home: Home, profile: Profile) -> ByteStream:
    try:
        return await transport.dial(_stem(home, profile))
    except OSError as error:
        raise NotConnected(
            f'The browser profile "{profile.name}" is not connected ({error.strerror or error}). '
            "Check that the browser is running; `hailhost doctor` finds the cause."
        ) from error


def _stem(home: Home, profile: Profile) -> Path:
    return home.run / f"host-{profile.id}"


def _withdraw(record: Path) -> None:
    # Windows refuses while a front reads it. The free lock then says the same.
    with suppress(OSError):
        record.unlink()
