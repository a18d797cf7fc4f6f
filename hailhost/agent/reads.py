"""A task's own `browser_extract` reads. The client's may be of tabs that the task must not see."""

from collections.abc import Callable
from typing import TypeVar, cast

from attrs import evolve

from hailhost.extract.evidence import Archive, Evidence
from hailhost.tab.turn import Caller

T = TypeVar("T")


class TaskArchive(Archive):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__()
        self._redact = redact

    def keep(self, evidence: Evidence) -> Evidence:
        """Secrets go before the read is sliced, since a slice may hold any piece of one."""
        return super().keep(evolve(evidence, text=self._redact(evidence.text)))


class TaskCaller(Caller):
    """The client in all but its archive."""

    def __init__(self, client: Caller, archive: TaskArchive) -> None:
        super().__init__(client.ref_floor)
        self._client = client
        self._archive = archive

    def part(self, kind: Callable[[], T]) -> T:
        return cast("T", self._archive) if cast("object", kind) is Archive else self._client.part(kind)
