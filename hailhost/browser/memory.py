"""What must outlive the host, kept in the extension's session storage, which ends with the browser."""

from contextlib import suppress

import attrs
import cattrs
from attrs import define, field

from hailhost.chrome.link import Link, Reply
from hailhost.errors import HailError
from hailhost.policy import TabRole

_KEY = "host"
_REF_BLOCK = 1000


@define
class Claim:
    opened_by: str | None = None
    """None for a tab of the person's."""
    holder: str | None = None
    role: TabRole | None = None


@define
class Place:
    tab_id: int
    is_chosen: bool


@define
class Remembered:
    reserved_refs: int = 0
    claims: dict[int, Claim] = field(factory=dict)
    places: dict[str, Place] = field(factory=dict)
    """Each client's current tab."""


class Memory:
    def __init__(self, link: Link, remembered: Remembered) -> None:
        self._link = link
        self._written = attrs.asdict(remembered)
        self._last_write: Reply | None = None
        self.state = remembered

    @classmethod
    async def recall(cls, link: Link) -> "Memory":
        stored = await link.call("storage.session.get", _KEY)
        return cls(link, cattrs.structure(stored.get(_KEY, {}), Remembered))

    def save(self) -> None:
        now = cattrs.unstructure(self.state)
        if now != self._written:
            self._written = now
            self._last_write = self._link.start("storage.session.set", {_KEY: now})

    async def reserve_refs(self, highest: int) -> None:
        """Call before showing refs, so that the next host starts above them."""
        if highest > self.state.reserved_refs:
            self.state.reserved_refs = highest + _REF_BLOCK
            self.save()
        if self._last_write:
            with suppress(HailError):  # Chrome is leaving, and the front remembers the highest ref too.
                await self._last_write.wait()
