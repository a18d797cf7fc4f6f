"""Edits to files and the registry that can be listed beforehand, and are made all together or not at all."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import attrs

from hailhost.errors import SetupFailed
from hailhost.paths import write_atomically


@attrs.frozen
class File:
    path: Path
    mode: int = attrs.field(default=0o600, eq=False)

    def __str__(self) -> str:
        return str(self.path)

    def read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def holds(self, content: bytes | None) -> bool:
        must_run = content is not None and self.mode & 0o100
        return self.read() == content and (not must_run or os.access(self.path, os.X_OK))

    def write(self, content: bytes | None) -> None:
        if content is None:
            self.path.unlink(missing_ok=True)
        else:
            write_atomically(self.path, content, self.mode)


@attrs.frozen
class RegistryKey:
    """The default value of a key under HKEY_CURRENT_USER."""

    key: str

    def __str__(self) -> str:
        return rf"HKCU\{self.key}"

    def read(self) -> bytes | None:
        if sys.platform == "win32":
            import winreg

            with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, self.key) as key:
                return str(winreg.QueryValueEx(key, "")[0]).encode()
        return None

    def holds(self, content: bytes | None) -> bool:
        return self.read() == content

    def write(self, content: bytes | None) -> None:
        if sys.platform == "win32":
            import winreg

            if content is None:
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, self.key)
            else:
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self.key) as key:
                    winreg.SetValueEx(key, "", 0, winreg.REG_SZ, content.decode())


Place = File | RegistryKey
Plan = dict[Place, bytes | None]
"""What each place is to hold. None removes it."""


def outstanding(plan: Plan) -> Plan:
    """The part of `plan` that is not so already."""
    return {place: content for place, content in plan.items() if not place.holds(content)}


def describe(plan: Plan) -> list[str]:
    return [f"{'remove' if content is None else 'write'} {place}" for place, content in plan.items()]


def apply(plan: Plan) -> None:
    with ExitStack() as undo:
        undo.callback(remove_empty, missing_folders(plan))
        for place, content in outstanding(plan).items():
            try:
                before = place.read()
                place.write(content)
            except OSError as error:
                raise SetupFailed(
                    f"Cannot change {place}: {error.strerror or error}. "
                    "Nothing was changed. Make its folder writable and try again."
                ) from error
            undo.callback(place.write, before)
        undo.pop_all()


def missing_folders(plan: Mapping[Place, bytes | None]) -> set[Path]:
    """The folders that applying `plan` would create."""
    files = (place.path for place, content in plan.items() if isinstance(place, File) and content is not None)
    return {folder for path in files for folder in path.parents if not folder.exists()}


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
